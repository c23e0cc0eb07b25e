import { type Command, Option } from "commander"
import { HOOKED_AGENTS } from "../../../adapters/hooks/agents.js"
import type { Cli } from "../cli.js"
import { hook } from "../hook.js"
import { examples } from "../options.js"
import { addHooksTo, removeHooksFrom } from "../use.js"

interface Options {
  readonly setup?: boolean
  readonly remove?: boolean
  readonly sync?: boolean
  readonly spool?: string
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("hook <agent>")
    .description(`record use from an agent's folders: ${HOOKED_AGENTS.join(", ")}`)
    .option("--setup", "add the hooks to the agent's settings")
    .option("--sync", "with --setup: also sync in the background whenever the agent starts")
    .option("--no-sync", "with --setup: stop doing that")
    .addOption(new Option("--remove", "take exactly those out again").conflicts("setup"))
    .addOption(
      new Option("--spool <folder>", "where the hook writes; set-up gives it if needed").conflicts(["setup", "remove"]),
    )
    .addHelpText(
      "after",
      examples("hook --setup claude-code", "hook --setup codex --sync", "hook --remove claude-code"),
    )
    .action((agent: string, { setup, remove, spool, sync }: Options) => {
      if (remove) {
        return cli.runAlone(removeHooksFrom(agent), ({ file, changed }) =>
          changed ? `Removed Skillbook's hooks from ${file}.` : `${file} has no hooks of Skillbook's.`,
        )
      }
      if (!setup) return hook(agent, spool, cli.store, sync)
      return cli.runAlone(addHooksTo(agent, cli.store, sync), ({ file, changed, warnings, syncs }) => {
        cli.warn(warnings)
        const syncing = syncs
          ? 'It syncs in the background at each start; "skillbook sync --status" says how that went.\n'
          : ""
        return changed
          ? `Added Skillbook's hooks to ${file}. Restart ${agent} to use them.\n${syncing}"skillbook stats --scan" reads past use, and "skillbook hook --remove ${agent}" takes them out.`
          : `${file} has Skillbook's hooks already.`
      })
    })
}
