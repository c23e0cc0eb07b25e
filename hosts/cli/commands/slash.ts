import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import type { Variable } from "../../../core/catalog/skill/card.js"
import { parseCommandLine, type SlashCommand } from "../../../core/conversation/commands/slash-command.js"
import { variableProblem } from "../../../core/conversation/commands/variables.js"
import { ask } from "../ask.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { type Pairs, pairs } from "../pairs.js"
import { table } from "../table.js"
import { inert, localTime } from "../terminal.js"
import { registerPromptServer } from "./prompt-server.js"

const askFor = (cli: Cli, variable: Variable) =>
  ask(cli, ({ select, text }, output) => {
    const shared = { message: inert(variable.label), output }
    if (variable.type === "select") {
      const options = (variable.options ?? []).map((value) => ({ value, label: inert(value) }))
      const none = variable.required || variable.default ? [] : [{ value: "", label: "(none)" }]
      return select({ ...shared, options: [...options, ...none], initialValue: variable.default })
    }
    const validate = (value = "") => {
      const problem = variableProblem(variable, value.trim() || (variable.default ?? ""))
      return problem && inert(`This ${problem}.`)
    }
    return text({
      ...shared,
      placeholder: inert(variable.default ?? (variable.type === "date" ? "YYYY-MM-DD" : "")),
      validate,
    })
  })

/** Asks a person for the variables that the command line left open. */
const askForRest = Effect.fnUntraced(function* (cli: Cli, line: string, given: Pairs) {
  if (!cli.interactive) return []
  const { kind, variables } = yield* call("commandShow", { line })
  // The words after a prompt server's command are its variables.
  if (kind === "mcp-prompt" && parseCommandLine(line).rest !== "") return []
  const open = variables.filter(({ key }) => !given.some(([name]) => name === key))
  return yield* Effect.forEach(open, (variable) =>
    Effect.map(askFor(cli, variable), (value) => [variable.key, value] as const),
  )
})

/** Words that the shell kept together stay together. A single word is the whole line, quoted by the user. */
const lineOf = ([first = "", ...rest]: ReadonlyArray<string>) =>
  [first, ...rest.map((word) => (/\s/.test(word) && !word.includes('"') ? `"${word}"` : word))].join(" ")

const row = ({ command, argumentHint, variables, description }: SlashCommand) => [
  command,
  [argumentHint ?? [], variables.map(({ key }) => `${key}=`)]
    .flat()
    .join(" ")
    .replace(/^(.{29}).{2,}$/su, "$1…"),
  description,
]

export const register = (program: Command, cli: Cli): void => {
  program
    .command("commands")
    .description("list the slash commands of skills, plugins and prompt servers")
    .option("--no-remote", "leave the prompt servers alone")
    .addHelpText("after", examples("commands", "commands --no-remote"))
    .action((options: { remote: boolean }) =>
      cli.run(
        Effect.map(call("commands", options), (listed) => {
          cli.warn(listed.warnings)
          return listed.commands
        }),
        (all) => (all.length > 0 ? table(["command", "takes", "description"], all.map(row)) : "There are no commands."),
      ),
    )

  program
    .command("command <line...>")
    .description("run a slash command, and print the context that it attaches to a message")
    .option("--var <key=value...>", "a variable's value", pairs("="))
    .option("--thread <id>", "record it in this thread, where the skill then counts as loaded")
    .addHelpText(
      "after",
      examples(
        'command "/review 412 strict"',
        "command /post --var tone=formal --thread chat-1",
        "command /docs:summarize",
      ),
    )
    .action((words: ReadonlyArray<string>, { var: given = [], thread }: { var?: Pairs; thread?: string }) => {
      const line = lineOf(words)
      const today = ["CURRENT_DATE", localTime(new Date().toISOString()).slice(0, 10)] as const
      return cli.run(
        Effect.flatMap(askForRest(cli, line, given), (asked) =>
          call("command", { line, thread, variables: Object.fromEntries([today, ...given, ...asked]) }),
        ),
        ({ blocks }) => blocks.map(({ text }) => text).join("\n\n"),
      )
    })

  registerPromptServer(program, cli)
}
