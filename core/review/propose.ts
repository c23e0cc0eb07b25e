import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { Plugin } from "../catalog/plugin/plugin.js"
import { plugins } from "../catalog/plugin/tables.js"
import { Skill } from "../catalog/skill/skill.js"
import { skills } from "../catalog/skill/tables.js"
import { rowsPut } from "../history/versions/versions.js"
import { Caller } from "../kernel/caller.js"
import { blobOf, FileListDigest, hexOf, Sha256 } from "../kernel/digest.js"
import { Refused, remedy } from "../kernel/errors.js"
import { newId } from "../kernel/ids.js"
import { describe, type Fact } from "../ledger/events/definition.js"
import { type Reference, referencesIn, referencesOf } from "../ledger/events/references.js"
import type { Held, ProposedChange } from "../ledger/gate.js"
import { ChangeProposed, FilesProposed, ProposalApproved } from "./events.js"
import { factsText, ID_LENGTH } from "./proposal.js"
import { cannotBeProposed } from "./rule.js"

const contentOf = (references: ReadonlyArray<Reference>) => ({
  lists: [...new Set(references.flatMap(({ digest, isList }) => (isList ? [FileListDigest.make(digest)] : [])))],
  blobs: [...new Set(references.flatMap(({ digest, isList }) => (isList ? [] : [digest])))],
})

/** The content that facts bring, by the skill or plugin that it belongs to. */
const filesIn = (facts: ReadonlyArray<Fact>) => {
  const owned = (kind: "skill" | "plugin", name: string, references: ReadonlyArray<Reference>) => ({
    owner: { kind, name },
    references,
  })
  const all = facts.flatMap((fact) => [
    ...rowsPut(plugins, fact).map((plugin) => owned("plugin", plugin.id, referencesIn(Plugin, plugin))),
    ...rowsPut(skills, fact).map((skill) =>
      owned(skill.plugin ? "plugin" : "skill", skill.plugin?.id ?? skill.name, referencesIn(Skill, skill)),
    ),
  ])
  return Object.values(Arr.groupBy(all, ({ owner }) => `${owner.kind} ${owner.name}`)).map((group) => ({
    ...group[0].owner,
    ...contentOf(group.flatMap(({ references }) => references)),
  }))
}

/** What to commit in place of a change that needs review. An approval is not held again. */
export const propose = Effect.fnUntraced(function* ({ facts: decided, blobs }: ProposedChange) {
  if (decided.some(ProposalApproved.is)) return undefined
  // What is safe to erase now may not be by the time of the approval.
  if (decided.some(({ definition, data }) => definition.erases?.(data).length)) {
    return yield* cannotBeProposed("a change that also purges content")
  }
  // Folders are written from what is on disk at the time, by their own machine, so their part cannot wait.
  const facts = decided.filter(({ definition }) => !definition.delivers)
  if (!Arr.isNonEmptyArray(facts)) return yield* cannotBeProposed("a change to folders alone")
  const held = blobOf(yield* Sha256, factsText(yield* newId, facts))
  const id = hexOf(held.digest).slice(0, ID_LENGTH)
  const proposed = ChangeProposed.make({
    id,
    digest: held.digest,
    owner: (yield* Caller).owner,
    summary: `${describe(facts[0]).summary}${facts.length > 1 ? `, and ${facts.length - 1} more` : ""}`,
    names: [...new Set(facts.flatMap((fact) => describe(fact).names))],
    ...contentOf(decided.flatMap(referencesOf)),
  })
  const folders = facts.length < decided.length ? " Agents' folders are no part of it: link once it is approved." : ""
  return {
    facts: [proposed, ...filesIn(facts).map((files) => FilesProposed.make({ id, ...files }))],
    blobs: [...blobs, held],
    answer: new Refused({
      code: "proposed",
      message: `This library requires review, so the change is not made yet. It waits as proposal ${id}.\nSomeone else has to approve it.${folders}`,
      facts: { id, digest: held.digest },
      remedies: [remedy("see it", "reviewShow", { id })],
    }),
  } satisfies Held
})
