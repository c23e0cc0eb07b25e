import type { Command } from "commander"
import { call } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { renderSkill } from "../skills/render-skill.js"

export const register = (program: Command, cli: Cli): void => {
  program
    .command("show <name>")
    .description("show a skill, where it came from, and its files")
    .option("--at <position|time>", "as it was then")
    .addHelpText(
      "after",
      examples("show release-notes", "show release-notes --at 12", "show superpowers:brainstorming"),
    )
    .action((name: string, { at }: { at?: string }) => cli.run(call("show", { name, at }), renderSkill))
}
