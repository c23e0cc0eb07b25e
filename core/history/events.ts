import * as Schema from "effect/Schema"
import { SkillId } from "../catalog/skill/skill.js"
import { Digest } from "../kernel/digest.js"
import { count } from "../kernel/text.js"
import { defineEvent } from "../ledger/events/definition.js"

/** Opens the change that takes another back. The opposite events follow it. */
export const ChangeUndone = defineEvent(
  "ChangeUndone",
  Schema.Struct({ change: Schema.String, position: Schema.Number }),
)({
  scope: "machine",
  undoAccess: "write",
  project: () => [],
  opposite: () => [],
  describe: ({ position }) => ({ summary: `undid the change at ${position}`, names: [] }),
  concerns: ({ change }) => [change],
})

export const SkillPurged = defineEvent(
  "SkillPurged",
  Schema.Struct({
    id: SkillId,
    name: Schema.String,
    /** The hashes of the purged versions' file lists, and of the blobs erased. Bare hex, as they are no longer stored. */
    versions: Schema.Array(Schema.String),
    erased: Schema.Array(Schema.String),
  }),
)({
  scope: "library",
  undoAccess: "write",
  project: () => [],
  opposite: () => ({ final: "a purge erases content for good" }),
  describe: ({ name, versions }) => ({
    summary: `purged ${count(versions.length, "version")} of ${name}`,
    names: [name],
  }),
  concerns: ({ id }) => [id],
  erases: ({ erased }) => erased.map((hex) => Digest.make(`sha256:${hex}`)),
})
