import * as Schema from "effect/Schema"
import { maxNameLength } from "../../catalog/skill/name.js"

export const SyncConflict = Schema.Struct({
  kind: Schema.String,
  name: Schema.String,
  /**
   * `overlap`: both changed the same lines. `name`: two took one name. `removal`: one edited what the other removed, so
   * it stays. `replaced`: the repository's version was taken, and this machine's is in its history.
   */
  reason: Schema.Literal("overlap", "name", "removal", "replaced"),
  /** The name that the other version has now. */
  keptAs: Schema.optional(Schema.String),
})
export type SyncConflict = typeof SyncConflict.Type

const MARK = "-conflict-"

/** Every machine derives the same name from the same hash. */
export const conflictName = (name: string, hex: string) =>
  `${name.slice(0, maxNameLength - MARK.length - 6).replace(/-*[\ud800-\udbff]?$/, "")}${MARK}${hex.slice(0, 6)}`

/** The name that a skill was set aside from, until someone renames or removes it. */
export const conflictOf = (name: string): string | undefined => /^(.+)-conflict-[0-9a-f]{6}$/.exec(name)?.[1]
