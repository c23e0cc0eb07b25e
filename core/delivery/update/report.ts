import * as Schema from "effect/Schema"
import { Finding } from "../../inspect/finding.js"
import { Remedy } from "../../kernel/errors.js"

export const Identified = Schema.Struct({
  name: Schema.String,
  kind: Schema.Literal("skill", "plugin", "runnable"),
  scope: Schema.Literal("project", "library"),
  source: Schema.String,
})
export type Identified = typeof Identified.Type

export const Explained = Schema.Struct({
  ...Identified.fields,
  reason: Schema.String,
  remedies: Schema.optional(Schema.Array(Remedy)),
})
export type Explained = typeof Explained.Type

/** Something with nothing to compare it to. */
export const Unchecked = Schema.Struct({
  ...Identified.omit("source").fields,
  reason: Schema.Literal("no-source", "uploaded", "followed", "gone"),
})
export type Unchecked = typeof Unchecked.Type

/** A skill at a source in use that is not installed from there. */
export const NewSkill = Schema.Struct({
  name: Schema.String,
  source: Schema.String,
  /** The installed commit that lacked it. A source without commits may have had it all along. */
  since: Schema.optional(Schema.String),
  /** The installed plugin whose update brings it. */
  plugin: Schema.optional(Schema.String),
})
export type NewSkill = typeof NewSkill.Type

/** What `outdated` and `update` both say of everything that has no newer version. */
export const Checked = Schema.Struct({
  current: Schema.Array(Identified),
  unreachable: Schema.Array(Explained),
  unchecked: Schema.Array(Unchecked),
  /** No longer at their sources, and kept. Once `update` has said so, they are `unchecked`. */
  gone: Schema.Array(Identified),
  new: Schema.Array(NewSkill),
})
export type Checked = typeof Checked.Type

export const Newer = Schema.Struct({
  ...Identified.fields,
  from: Schema.optional(Schema.String),
  to: Schema.optional(Schema.String),
  files: Schema.Array(Schema.Struct({ path: Schema.String, change: Schema.Literal("added", "changed", "removed") })),
  /** The new version of a plugin or a runnable skill. */
  version: Schema.optional(Schema.String),
  /** Where its source has it now, if not where it was. */
  movedTo: Schema.optional(Schema.String),
  /** What its source calls it now. It keeps its name here. */
  renamedTo: Schema.optional(Schema.String),
})
export type Newer = typeof Newer.Type

export const Update = Schema.Struct({
  ...Newer.fields,
  diff: Schema.String,
  /** Stands for what the source offers, so that taking an update can be tied to what a dry run showed. */
  sourceDigest: Schema.String,
  /** What the new version can do that the old could not. */
  gains: Schema.optional(Schema.Array(Finding)),
})
export type Update = typeof Update.Type

export const ConflictingPlace = Schema.Struct({
  path: Schema.String,
  line: Schema.optional(Schema.Number),
  base: Schema.String,
  mine: Schema.String,
  theirs: Schema.String,
})
export type ConflictingPlace = typeof ConflictingPlace.Type

/** Its diff is of what the source changed, as there is no merge to show. */
export const Conflicted = Schema.Struct({
  ...Update.fields,
  places: Schema.Array(Schema.Struct({ ...ConflictingPlace.fields, id: Schema.String, isText: Schema.Boolean })),
})
