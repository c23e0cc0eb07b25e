import type { Command } from "commander"
import { call } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { withFolderWarnings } from "../folders/folder-warnings.js"
import { examples } from "../options.js"
import { listed } from "./set.js"

/** One skill has an operation of its own, whose answer is not a list. */
const onlySkill = ([name, ...others]: ReadonlyArray<string>) =>
  others.length === 0 && !name?.startsWith("@") ? name : undefined

export const register = (program: Command, cli: Cli): void => {
  const toggle = (verb: "enable" | "disable", description: string) => {
    const line = (what: string, changed: boolean) => `${what} ${changed ? "is now" : "was already"} ${verb}d.`
    program
      .command(`${verb} <names...>`)
      .description(description)
      .addHelpText("after", examples(`${verb} release-notes`, `${verb} pdf docx @frontend`))
      .action((names: Array<string>) => {
        const name = onlySkill(names)
        return name === undefined
          ? cli.run(withFolderWarnings(call(`${verb}Many`, { names })), ({ switched, warnings }) => {
              cli.warn(warnings)
              return switched.map((one) => line(listed([one]), one.changed)).join("\n")
            })
          : cli.run(withFolderWarnings(call(verb, { name })), (result) => {
              cli.warn(result.warnings)
              return line(result.name, result.changed)
            })
      })
  }
  toggle("enable", "switch skills on")
  toggle("disable", "switch skills off, keeping them in the library")

  program
    .command("remove <names...>")
    .description("remove skills; their history stays")
    .option("-y, --yes", "accepted for scripts; removing never asks, as it can be undone")
    .addHelpText("after", examples("remove release-notes", "remove pdf docx @frontend"))
    .action((names: Array<string>) => {
      const name = onlySkill(names)
      return name === undefined
        ? cli.run(withFolderWarnings(call("removeMany", { names })), ({ removed, warnings }) => {
            cli.warn(warnings)
            return `Removed ${listed(removed)}. "skillbook undo" brings ${removed.length > 1 ? "them" : "it"} back.`
          })
        : cli.run(withFolderWarnings(call("remove", { name })), (removed) => {
            cli.warn(removed.warnings)
            return `Removed ${removed.name}. "skillbook undo" brings it back.`
          })
    })
}
