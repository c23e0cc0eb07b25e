import * as Schema from "effect/Schema"
import { Plugin } from "../catalog/plugin/plugin.js"
import { Skipped } from "../catalog/plugin/read/draft.js"
import { Warning } from "../kernel/errors.js"

const taken = {
  description: Schema.optional(Schema.String),
  /** Its place in the source. */
  path: Schema.String,
  /** `refused` shows only in a preview: a conflict that the request leaves open. */
  outcome: Schema.Literal("added", "renamed", "replaced", "unchanged", "refused"),
  conflict: Schema.optional(Schema.String),
  /** The scripts that come with it; for a plugin, those outside its skills. */
  scripts: Schema.Array(Schema.String),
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
  warnings: Schema.Array(Warning),
  /** In a preview, the decisions that the real add would ask for. */
  needs: Schema.Array(Schema.Literal("selection", "scripts", "conflicts")),
  dryRun: Schema.Boolean,
})
export type Report = typeof Report.Type
