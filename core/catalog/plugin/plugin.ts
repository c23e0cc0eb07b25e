import * as Schema from "effect/Schema"
import { Digest, FileListDigest } from "../../kernel/digest.js"
import { Origin } from "../../kernel/origin.js"
import { ScriptConsent } from "../skill/skill.js"

/** A preset, whose JSON is a blob. A plugin's own go by `<plugin>:<id>`. */
export const Preset = Schema.Struct({ id: Schema.String, data: Digest })
export type Preset = typeof Preset.Type

/** One version of a plugin, as events and rows hold it. Its skills are rows of their own. */
export const Plugin = Schema.Struct({
  id: Schema.String,
  /** The id it came with, which differs from `id` after a conflict. */
  asked: Schema.String,
  name: Schema.String,
  version: Schema.optional(Schema.String),
  description: Schema.optional(Digest),
  /** The name of its licence, where the files that give it are not among those taken. */
  license: Schema.optional(Schema.String),
  format: Schema.Literal("declared", "ecosystem"),
  /** The list of every file taken, at its path in the original tree. */
  digest: FileListDigest,
  presets: Schema.Array(Preset),
  sites: Schema.Array(Schema.Struct({ pattern: Schema.String, prompt: Digest })),
  /** The list of what was not imported. */
  skipped: Digest,
  origin: Origin,
  scripts: Schema.optional(ScriptConsent),
  /** Set where every file was taken, with its hooks, MCP servers and subagents. */
  whole: Schema.optional(Schema.Literal(true).annotations({ inFormat1: [] })),
  createdAt: Schema.String,
  updatedAt: Schema.String,
})
export type Plugin = typeof Plugin.Type
