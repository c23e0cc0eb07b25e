import type { Command } from "commander"
import { examples } from "./options.js"
import { DAILY, TOPICS } from "./topics.js"

type Row = readonly [term: string, description: string]

/** A heading over two columns, wrapped as commander wraps a command's own help. */
const section = (program: Command, heading: string, rows: ReadonlyArray<Row>) => {
  const help = program.createHelp()
  help.prepareContext({ helpWidth: process.stdout.columns })
  const width = Math.max(...rows.map(([term]) => term.length))
  return [`${heading}:`, ...rows.map(([term, text]) => help.formatItem(term, width, text, help))].join("\n")
}

export const overview = (program: Command): string => {
  const topics = Object.entries(TOPICS).map(
    ([name, { title }]): Row => [name, title.replace(/^./, (first) => first.toLowerCase())],
  )
  const options = program.options.map(({ flags, description }): Row => [flags, description])
  const parts = [
    "Usage: skillbook COMMAND [options]",
    program.description(),
    section(program, "Everyday commands", DAILY),
    section(program, 'More, with "skillbook help TOPIC" or "skillbook help --all"', topics),
    section(program, "Options", [...options, ["-h, --help", "after a command: its options and examples"]]),
  ]
  return `${parts.join("\n\n")}\n${examples("init", "add obra/superpowers -g -a claude-code codex", "undo")}\n`
}

/** The program must have all its commands. */
export const topicHelp = (program: Command, { title, commands }: (typeof TOPICS)[keyof typeof TOPICS]): string => {
  const own = commands.flatMap((name) => program.commands.filter((command) => command.name() === name))
  const help = program.createHelp()
  const termOf = (command: Command) => help.subcommandTerm(command).replace(" [options]", "")
  return section(
    program,
    title,
    own.map((command) => [termOf(command), command.description()]),
  )
}
