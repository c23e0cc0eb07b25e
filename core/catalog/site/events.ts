import * as Schema from "effect/Schema"
import { Digest } from "../../kernel/digest.js"
import type { Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { table } from "../../ledger/rows/table.js"

/** The user has one for each pattern. */
export const SiteInstruction = Schema.Struct({ pattern: Schema.String, prompt: Digest })
export type SiteInstruction = typeof SiteInstruction.Type

/** The user's own, by pattern. */
export const userSites = table("site", SiteInstruction)

const put = ({ pattern, prompt }: SiteInstruction) => [userSites.put(pattern, { pattern, prompt })]
const about =
  (what: string) =>
  ({ pattern }: SiteInstruction) => ({ summary: `${what} ${pattern}`, names: [pattern] })

export const SiteInstructionAdded = defineEvent(
  "SiteInstructionAdded",
  SiteInstruction,
)({
  scope: "library",
  undoAccess: "write",
  project: put,
  opposite: (data): Opposite => [SiteInstructionRemoved.make(data)],
  describe: about("added a site instruction for"),
})

export const SiteInstructionEdited = defineEvent(
  "SiteInstructionEdited",
  Schema.Struct({ ...SiteInstruction.fields, previous: Digest }),
)({
  scope: "library",
  undoAccess: "write",
  project: put,
  opposite: ({ pattern, prompt, previous }): Opposite => [
    SiteInstructionEdited.make({ pattern, prompt: previous, previous: prompt }),
  ],
  describe: about("replaced the site instruction for"),
})

export const SiteInstructionRemoved = defineEvent(
  "SiteInstructionRemoved",
  SiteInstruction,
)({
  scope: "library",
  undoAccess: "write",
  skipsReview: () => true,
  project: ({ pattern }) => [userSites.remove(pattern)],
  opposite: (data): Opposite => [SiteInstructionAdded.make(data)],
  describe: about("removed the site instruction for"),
})
