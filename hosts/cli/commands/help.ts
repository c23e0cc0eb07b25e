import type { Command } from "commander"
import { didYouMean } from "../../../core/kernel/did-you-mean.js"
import { Misused } from "../../../core/kernel/errors.js"
import type { Cli } from "../cli.js"
import { overview, topicHelp } from "../help.js"
import { examples } from "../options.js"
import { print } from "../terminal.js"
import { ALL_COMMANDS, TOPICS } from "../topics.js"

export const register = (program: Command, cli: Cli, build: (command?: string) => Promise<Command>): void => {
  program
    .command("help")
    .argument("[command|topic...]")
    .description("show the help of a command, or the commands of a topic")
    .option("--all", "list every command")
    .addHelpText("after", examples("help link", "help sharing", "help --all"))
    .action(async ([word, ...below]: ReadonlyArray<string>, { all }: { all?: boolean }) => {
      if (word === undefined && !all) return print(overview(program))
      const whole = await build(word)
      const topics = Object.entries(TOPICS).filter(([name]) => (word ?? name) === name)
      if (topics.length > 0) return print(topics.map(([, topic]) => topicHelp(whole, topic)).join("\n\n"))
      const named = (parent: Command, name?: string) => parent.commands.find((command) => command.name() === name)
      const command = named(whole, word)
      if (command) return (named(command, below[0]) ?? command).outputHelp()
      const hint = didYouMean(word ?? "", [...ALL_COMMANDS, ...Object.keys(TOPICS)])
      cli.fail(new Misused({ code: "usage", message: `There is no command or topic "${word}".${hint}` }))
    })
}
