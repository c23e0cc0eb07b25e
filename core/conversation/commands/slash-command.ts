import * as Schema from "effect/Schema"
import { type Card, Variable } from "../../catalog/skill/card.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { upTo } from "../../kernel/input-limits.js"

export const SlashCommand = Schema.Struct({
  /** With its slash. */
  command: Schema.String,
  /** `/plugin:name`, by which a plugin's command can also be called. */
  alias: Schema.optional(Schema.String),
  name: Schema.String,
  kind: Schema.Literal("skill", "command", "mcp-prompt"),
  /** The plugin or prompt server that it comes from. */
  origin: Schema.optional(Schema.String),
  description: Schema.String,
  argumentHint: Schema.optional(Schema.String),
  variables: Schema.Array(Variable),
})
export type SlashCommand = typeof SlashCommand.Type

export const slashCommandOf = ({ name, asked, kind, command, plugin }: Skill, card: Card): SlashCommand => ({
  command: command ?? `/${name}`,
  ...(plugin && { alias: `/${plugin.id}:${asked}` }),
  name,
  kind: kind === "command" ? "command" : "skill",
  origin: plugin?.id,
  description: card.description,
  argumentHint: card.argumentHint ?? (card.arguments.map((argument) => `<${argument}>`).join(" ") || undefined),
  variables: card.variables,
})

/** There is room in it for a pasted document. */
export const CommandLine = upTo(1_000_000, Schema.String)

/** The command that a line begins with, its slash supplied if it was left out, and the rest of the line. */
export const parseCommandLine = (line: string) => {
  const [, name = "", rest = ""] = /^\/?(\S*)\s*(.*)$/s.exec(line.trim()) ?? []
  return { command: `/${name.normalize()}`, rest }
}
