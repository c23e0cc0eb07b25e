import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import { Misused } from "../../../core/kernel/errors.js"
import type { Cli } from "../cli.js"
import { candidates, scripts, startingWith } from "../completions.js"
import { examples } from "../options.js"

type Build = (command: string | undefined) => Promise<Command>

const complete = async (cli: Cli, build: Build, typed: ReadonlyArray<string>) => {
  const typing = typed.at(-1) ?? ""
  const before = typed.slice(0, -1)
  const { words, skills } = candidates(await build(before[0] ?? "help"), before, typing)
  const render = startingWith(typing)
  if (!skills) return cli.runAlone(Effect.succeed(words), render)
  return cli.run(
    Effect.map(call("list", {}), (all) => [...words, ...all.map(({ name }) => name)].sort()),
    render,
  )
}

export const register = (program: Command, cli: Cli, build: Build): void => {
  program
    .command("completion")
    .argument("[shell...]", "bash, zsh or fish")
    .usage("<shell>")
    .description("print a script that completes commands, options and skill names")
    .addOption(new Option("--words").hideHelp())
    .addHelpText(
      "after",
      examples("completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/skillbook.fish"),
    )
    .action((args: ReadonlyArray<string>, { words }: { words?: boolean }) => {
      if (words) return complete(cli, build, args)
      const script = new Map(Object.entries(scripts)).get(args.join(" "))
      const message = `Name one shell: ${Object.keys(scripts).join(", ")}.`
      return cli.runAlone(
        script ? Effect.succeed({ script }) : new Misused({ code: "usage", message }),
        (found) => found.script,
      )
    })
}
