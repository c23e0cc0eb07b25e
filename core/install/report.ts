import * as Schema from "effect/Schema"
import { Plugin } from "../catalog/plugin/plugin.js"
import { Skipped } from "../catalog/plugin/read/draft.js"
import { Finding } from "../inspect/finding.js"
import { Warning } from "../kernel/errors.js"

/** A skill or plugin of the library that an add replaces, and its files that the new one lacks. */
export const Replaces = Schema.Struct({ id: Schema.String, name: Schema.String, dropped: Schema.Array(Schema.String) })
export type Replaces = typeof Replaces.Type

/** What there is to read before deciding. For a plugin, it is of the files outside its skills. */
export const Contents = Schema.Struct({
  findings: Schema.Array(Finding),
  /** A skill's own text, then each file with a medium or high finding. Secrets are left out. */
  texts: Schema.Array(Schema.Struct({ path: Schema.String, text: Schema.String })),
})
export type Contents = typeof Contents.Type

const taken = {
  description: Schema.optional(Schema.String),
  /** Its place in the source. */
  path: Schema.String,
  /**
   * `edited`: the library keeps the user's edited version of this content.
   * `refused` shows only in a preview: a conflict that the request leaves open.
   */
  outcome: Schema.Literal("added", "renamed", "replaced", "unchanged", "edited", "refused"),
  conflict: Schema.optional(Schema.String),
  /** The conflict is with another skill or plugin of the same source. */
  inSource: Schema.optional(Schema.Boolean),
  /** For one that is `refused`, what overwriting would replace. */
  replaces: Schema.optional(Replaces),
  /** The scripts that come with it; for a plugin, those outside its skills. */
  scripts: Schema.Array(Schema.String),
  /** In a preview that asked for it. */
  contents: Schema.optional(Contents),
}

export const SkillReport = Schema.Struct({
  name: Schema.String,
  asked: Schema.String,
  plugin: Schema.optional(Schema.String),
  ...taken,
})

const PluginReport = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  version: Schema.optional(Schema.String),
  format: Plugin.fields.format,
  whole: Plugin.fields.whole,
  presets: Schema.Array(Schema.String),
  sites: Schema.Array(Schema.String),
  ...taken,
})

export const Report = Schema.Struct({
  skills: Schema.Array(SkillReport),
  commands: Schema.Array(SkillReport),
  plugins: Schema.Array(PluginReport),
  /** Marketplace entries that were not fetched. */
  remote: Schema.Array(
    Schema.Struct({ id: Schema.String, location: Schema.String, description: Schema.optional(Schema.String) }),
  ),
  skipped: Schema.Array(Skipped),
  /** The paths in `skipped` that a conflict kept out. */
  notStored: Schema.optional(Schema.Array(Schema.String)),
  warnings: Schema.Array(Warning),
  /** In a preview, the decisions that the real add would ask for. */
  needs: Schema.Array(Schema.Literal("selection", "scripts", "conflicts")),
  /** In a preview with open conflicts, the answers that settle all of them. */
  answers: Schema.optional(Schema.Array(Schema.Literal("overwrite", "rename", "skip"))),
  /** In a preview, stands for what would come in and what it meets. An add that is given it does only that. */
  fingerprint: Schema.optional(Schema.String),
  dryRun: Schema.Boolean,
})
export type Report = typeof Report.Type
