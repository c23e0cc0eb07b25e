import * as Schema from "effect/Schema"
import { OnConflict } from "../catalog/skill/admit.js"
import { ScriptConsent } from "../catalog/skill/skill.js"
import { Severity } from "../inspect/finding.js"
import { Upload } from "../source/upload.js"

const optional = <A, I>(schema: Schema.Schema<A, I>, description: string) =>
  Schema.optional(schema).annotations({ description })

export const decisionFields = {
  scripts: optional(ScriptConsent, "Whether scripts are stored or left out. Needed if there are any."),
  whole: optional(Schema.Boolean, "Take every file of a plugin, with its hooks, MCP servers and subagents."),
  onConflict: optional(OnConflict, "What to do when a name is taken."),
  failOn: optional(Severity, "Refuse if a finding is at or over this level."),
  dryRun: optional(Schema.Boolean, "Report what would happen, and write nothing."),
}

export const AddInput = Schema.Struct({
  source: optional(Schema.String, "A path, a URL or owner/repo."),
  upload: optional(Upload, "A SKILL.md or an archive, in place of a source."),
  ref: optional(Schema.String, "A branch, tag or commit."),
  registry: optional(Schema.String, "Where ns/name is looked up: a registry's URL, or github."),
  skills: optional(Schema.Array(Schema.String), "The skills to take, each by itself."),
  plugins: optional(Schema.Array(Schema.String), "The plugins to take. A remote one is fetched only when named here."),
  all: optional(Schema.Boolean, "Take every local plugin, and every skill outside them."),
  agentFolders: optional(
    Schema.Array(Schema.String),
    "Of a skill adapted for each agent, prefer the copy in these folders, such as .cursor.",
  ),
  ...decisionFields,
  upgrade: optional(Schema.Boolean, "Replace installed plugins, keeping ids and switches."),
  strict: optional(Schema.Boolean, "Hold skills to the panelot profile, and take only declared plugins."),
  fingerprint: optional(Schema.String, "That of a preview: refuse if the source, or what it meets, has changed since."),
  contents: optional(Schema.Boolean, "In a preview, give the findings and the text of each skill."),
  list: optional(Schema.Boolean, "As dryRun, but with no selection it always shows what all would take."),
})
export type AddInput = typeof AddInput.Type
