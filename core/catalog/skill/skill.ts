import * as Schema from "effect/Schema"
import { Digest, FileListDigest } from "../../kernel/digest.js"
import { Origin, teamOf } from "../../kernel/origin.js"

export const SkillId = Schema.String.pipe(Schema.brand("SkillId"))
export type SkillId = typeof SkillId.Type

export const SkillKind = Schema.Literal("skill", "command", "runnable")
export const SkillSource = Schema.Literal("builtin", "user", "imported", "plugin")
export const ScriptConsent = Schema.Literal("keep", "drop")

/** One version of a skill, as events and rows hold it. All of its free text is in blobs. */
export const Skill = Schema.Struct({
  id: SkillId,
  name: Schema.String,
  /** The name it came with, which differs from `name` after a conflict. */
  asked: Schema.String,
  kind: SkillKind,
  source: SkillSource,
  command: Schema.NullOr(Schema.String),
  /** Its file list. */
  digest: FileListDigest,
  card: Digest,
  origin: Schema.optional(Origin),
  /** The file list as it last came from `origin`: the base for merging an update with the user's edits. */
  upstream: Schema.optional(FileListDigest.annotations({ dispensable: true })),
  scripts: Schema.optional(ScriptConsent),
  /** Its plugin, and its folder (for a command, its file) in that plugin's tree. */
  plugin: Schema.optional(Schema.Struct({ id: Schema.String, path: Schema.String })),
  createdAt: Schema.String,
  updatedAt: Schema.String,
})
export type Skill = typeof Skill.Type

export const isReadOnly = ({ source, origin }: Pick<Skill, "source" | "origin">): boolean =>
  source === "plugin" || source === "builtin" || teamOf({ origin }) !== undefined
