import type { Command } from "commander"
import { call } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { withFolderWarnings } from "../folders/folder-warnings.js"
import { examples } from "../options.js"

export const register = (program: Command, cli: Cli): void => {
  const toggle = (verb: "enable" | "disable", description: string) =>
    program
      .command(`${verb} <name>`)
      .description(description)
      .addHelpText("after", examples(`${verb} release-notes`))
      .action((name: string) =>
        cli.run(withFolderWarnings(call(verb, { name })), (result) => {
          cli.warn(result.warnings)
          return `${result.name} ${result.changed ? "is now" : "was already"} ${verb}d.`
        }),
      )
  toggle("enable", "switch a skill on")
  toggle("disable", "switch a skill off, keeping it in the library")

  program
    .command("remove <name>")
    .description("remove a skill; its history stays")
    .option("-y, --yes", "accepted for scripts; removing never asks, as it can be undone")
    .addHelpText("after", examples("remove release-notes"))
    .action((name: string) =>
      cli.run(withFolderWarnings(call("remove", { name })), (removed) => {
        cli.warn(removed.warnings)
        return `Removed ${removed.name}. "skillbook undo" brings it back.`
      }),
    )
}
