import * as Effect from "effect/Effect"
import { readCard } from "../../catalog/content.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { summaryOf } from "../../conversation/index/skill-index.js"
import type { Digest } from "../../kernel/digest.js"
import { textOrPurged } from "../../kernel/text.js"
import type { SkillVersion } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { Library, readBlobs } from "../../ledger/library.js"
import { readHistories, type Version } from "../versions/versions.js"
import type { Survivors } from "./holders.js"
import type { Targets } from "./targets.js"

/** Not by id: a skill that is removed and added again is the same text to a model. */
const keyOf = ({ name, digest }: SkillVersion) => `${name}@${digest}`

/** Whether a line of an index shows a description of the targets that no spared version has. */
const revealing = Effect.fnUntraced(function* (targets: Targets, { hasSkill }: Survivors) {
  const summaries = (versions: ReadonlyArray<Version<Skill>>) =>
    Effect.forEach(versions, ({ row }) => Effect.map(readCard(row), summaryOf))
  const [secret, harmless] = [yield* summaries(targets.skills), yield* summaries(targets.spared.filter(hasSkill))]
  const openings = new Set(targets.skills.map(({ row }) => `- ${row.name}: `))
  return (line: string) => {
    const opening = line.slice(0, line.indexOf(": ") + 2)
    const shown = line.slice(opening.length).replace(/\u2026$/, "")
    const shows = (summary: string) => summary.startsWith(shown)
    return openings.has(opening) && secret.some(shows) && !harmless.some(shows)
  }
})

/** The texts that threads were given of the targets: loads, commands and indexes. One that a survivor gave too stays. */
export const servedCopies = Effect.fnUntraced(function* (targets: Targets, survivors: Survivors) {
  const { events } = yield* (yield* Library).domains.definitions
  const indexes = new Set<Digest>()
  const sources = new Map<Digest, Map<string, SkillVersion>>()
  yield* scanEvents({ of: [...events.values()].filter(({ serves }) => serves) }, (page) =>
    Effect.sync(() => {
      for (const { text, of } of page.flatMap(({ definition, data }) => definition.serves?.(data) ?? [])) {
        if (of === "index") indexes.add(text)
        else sources.set(text, (sources.get(text) ?? new Map<string, SkillVersion>()).set(keyOf(of), of))
      }
    }),
  )

  const copies: Array<Digest> = []
  const taken = new Set(targets.skills.map(({ row }) => keyOf(row)))
  for (const [text, versions] of sources) {
    const others = [...versions.values()].filter((version) => !taken.has(keyOf(version)))
    if (others.length === versions.size) continue
    const histories = yield* readHistories(skills, [...new Set(others.map(({ id }) => id))])
    const gaveIt = (version: Version<Skill>) => others.some((other) => keyOf(other) === keyOf(version.row))
    if (!histories.flat().filter(gaveIt).some(survivors.hasSkill)) copies.push(text)
  }
  const reveals = yield* revealing(targets, survivors)
  for (const digest of indexes) {
    const text = textOrPurged((yield* readBlobs([digest])).get(digest))
    if (text.split("\n").some(reveals)) copies.push(digest)
  }
  return copies
})
