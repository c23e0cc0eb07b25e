import { Command, CommanderError } from "commander"
import { Misused } from "../../core/kernel/errors.js"
import { version } from "../node/version.js"
import { Cli } from "./cli.js"
import { groups } from "./groups.js"
import { overview } from "./help.js"

/** The first word that is neither an option nor the value of --store. */
const commandIn = (args: ReadonlyArray<string>) =>
  args.find((arg, n) => !arg.startsWith("-") && args[n - 1] !== "--store")

/** The program with the commands of one group, or of all. */
export const buildProgram = async (cli: Cli, wanted?: string): Promise<Command> => {
  const program = new Command("skillbook")
    .description("Installs skills and plugins for all your agents, and keeps every change.")
    .version(version)
    .option("--json", "print one JSON document, and never prompt")
    .option("--store <file|url>", "another SQLite file, a postgres:// URL, or a server's URL")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .hook("preAction", (self) => cli.configure(self.opts()))
    .helpCommand(false)
  program.helpInformation = () => overview(program)
  const own = groups.filter(({ commands }) => wanted !== undefined && commands.includes(wanted))
  for (const { load } of own.length > 0 ? own : groups) {
    ;(await load()).register(program, cli, (command) => buildProgram(cli, command))
  }
  return program
}

/** An option of several values takes every word after it, an argument included. */
const swallowedBy = (command: Command | undefined) => {
  const greedy = command?.options.find(
    (option) => option.variadic && command.getOptionValue(option.attributeName())?.length > 1,
  )
  return greedy ? `. Put it before ${greedy.long}, which takes every word after it.` : ""
}

export const runProgram = async (args: ReadonlyArray<string>): Promise<void> => {
  const cli = new Cli(args.includes("--json"))
  const command = commandIn(args)
  let program: Command | undefined
  try {
    program = await buildProgram(cli, command ?? "help")
    await program.parseAsync(args.length === 0 ? ["--help"] : args, { from: "user" })
  } catch (error) {
    if (!(error instanceof CommanderError)) return cli.crash(error)
    if (error.exitCode === 0) return
    const known = groups.some(({ commands }) => command !== undefined && commands.includes(command))
    const cause = error.code === "commander.help" ? "a command is missing" : error.message.replace(/^error: /, "")
    const own = program?.commands.find((candidate) => candidate.name() === command)
    const hint = error.code === "commander.missingArgument" ? swallowedBy(own) : ""
    cli.fail(
      new Misused({ code: "usage", message: `${cause}${hint}\nSee "skillbook ${known ? `${command} ` : ""}--help".` }),
    )
  }
}
