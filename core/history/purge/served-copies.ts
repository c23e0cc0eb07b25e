import * as Effect from "effect/Effect"
import { readCard } from "../../catalog/content.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { summaryOf } from "../../conversation/index/skill-index.js"
import { CommandRunInThread, IndexServedInThread, SkillLoadedInThread } from "../../conversation/threads/events.js"
import { versionOf } from "../../conversation/threads/tables.js"
import type { Digest } from "../../kernel/digest.js"
import { textOrPurged } from "../../kernel/text.js"
import type { Event } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { readBlobs } from "../../ledger/library.js"

const servedSkill = (event: Event) =>
  SkillLoadedInThread.is(event) ? event.data : CommandRunInThread.is(event) ? event.data.skill : undefined

/**
 * The texts that threads were given of the `doomed` versions: their loads, their commands, and each index with a line
 * for the skill that none of its `kept` versions would give. A text that any kept version gave too stays.
 */
export const servedCopies = Effect.fnUntraced(function* (doomed: ReadonlyArray<Skill>, kept: ReadonlyArray<Skill>) {
  const [copies, shared, indexes] = [new Set<Digest>(), new Set<Digest>(), new Set<Digest>()]
  const summaries = (versions: ReadonlyArray<Skill>) =>
    Effect.forEach(versions, (skill) => Effect.map(readCard(skill), summaryOf))
  const siblings = kept.filter(({ id }) => doomed.some((skill) => skill.id === id))
  const [secret, harmless] = [yield* summaries(doomed), yield* summaries(siblings)]
  const [goes, stays] = [new Set(doomed.map(versionOf)), new Set(kept.map(versionOf))]
  const openings = new Set(doomed.map(({ name }) => `- ${name}: `))
  const reveals = (line: string) => {
    const opening = line.slice(0, line.indexOf(": ") + 2)
    const shown = line.slice(opening.length).replace(/\u2026$/, "")
    const shows = (summary: string) => summary.startsWith(shown)
    return openings.has(opening) && secret.some(shows) && !harmless.some(shows)
  }

  const of = [SkillLoadedInThread, CommandRunInThread, IndexServedInThread]
  yield* scanEvents({ of }, (page) =>
    Effect.sync(() => {
      for (const event of page) {
        const served = servedSkill(event)
        if (event.type === "IndexServedInThread") indexes.add(event.data.text)
        else if (served && goes.has(versionOf(served))) copies.add(event.data.text)
        else if (served && stays.has(versionOf(served))) shared.add(event.data.text)
      }
    }),
  )
  for (const digest of indexes) {
    const text = textOrPurged((yield* readBlobs([digest])).get(digest))
    if (text.split("\n").some(reveals)) copies.add(digest)
  }
  return [...copies].filter((digest) => !shared.has(digest))
})
