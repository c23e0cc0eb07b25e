import * as Schema from "effect/Schema"
import { ScriptConsent } from "../../catalog/skill/skill.js"
import { Origin } from "../../kernel/origin.js"
import { Kind, Layout } from "../tables.js"

export const LOCK_FILE = "skillbook.lock"

const executable = Schema.optional(Schema.Literal(true))

const Checksum = Schema.String.pipe(
  Schema.pattern(/^sha256:[0-9a-f]{64}$/, { message: () => 'Expected "sha256:" and 64 hexadecimal digits' }),
)

const PinnedFile = Schema.Struct({ path: Schema.String, digest: Checksum, executable })
export type PinnedFile = typeof PinnedFile.Type

/** A file that the source cannot supply, as text or as base64. With neither, it is left out. */
const LocalFile = Schema.Struct({
  path: Schema.String,
  executable,
  lines: Schema.optional(Schema.Array(Schema.String)),
  base64: Schema.optional(Schema.String),
})
export type LocalFile = typeof LocalFile.Type

/** A plugin's skill: the name that agents see, and its folder in the plugin's tree. */
export const Member = Schema.Struct({ name: Schema.String, path: Schema.String })
export type Member = typeof Member.Type

/** One version of a skill or plugin, as a project's lock file names it. */
export const Pin = Schema.Struct({
  name: Schema.String,
  kind: Kind,
  source: Schema.optional(Origin),
  scripts: Schema.optional(ScriptConsent),
  /** Set where a plugin comes with its hooks, MCP servers and subagents. */
  whole: Schema.optional(Schema.Literal(true)),
  agents: Schema.Array(Schema.String),
  dirs: Schema.optional(Schema.Array(Schema.String)),
  skills: Schema.optional(Schema.Array(Member)),
  /** Set where a plugin is in each agent's own form. Without it the layout is flat. */
  layout: Schema.optional(Layout),
  /** The paths of a plugin's commands. */
  commands: Schema.optional(Schema.Array(Schema.String)),
  /** The paths of the skills and commands that are linked, where that is not all of them. */
  only: Schema.optional(Schema.Array(Schema.String)),
  /** What is made from the files for the agents' forms, so that folders can be checked against the lock alone. */
  generated: Schema.optional(Schema.Array(PinnedFile)),
  /** As they came from the source. */
  files: Schema.Array(PinnedFile),
  /** Laid over `files`. */
  local: Schema.optional(Schema.Array(LocalFile)),
})
export type Pin = typeof Pin.Type

export const keyOf = ({ kind, name }: Pick<Pin, "kind" | "name">): string => `${kind} ${name}`

/** The files that come from its source unchanged. */
export const suppliedTo = ({ files, local = [] }: Pin): ReadonlyArray<PinnedFile> => {
  const replaced = new Set(local.map(({ path }) => path))
  return files.filter(({ path }) => !replaced.has(path))
}
