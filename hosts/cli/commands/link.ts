import type { Command } from "commander"
import { call } from "../../../core/app/client.js"
import { someAgents } from "../../../core/delivery/agents/agents.js"
import type { Consent } from "../../../core/install/consent.js"
import { asking } from "../add/questions.js"
import type { Cli } from "../cli.js"
import { placementLines } from "../folders/placements.js"
import { renderStatus } from "../folders/render-status.js"
import { choice, examples } from "../options.js"
import { table } from "../table.js"
import { fromHome } from "../terminal.js"

interface Options {
  readonly agent?: ReadonlyArray<string>
  readonly dir?: ReadonlyArray<string>
  readonly global?: boolean
  readonly force?: boolean
  readonly flat?: boolean
  readonly whole?: boolean
  readonly all?: boolean
  readonly scripts?: Consent
}

const withFolders = (command: Command) =>
  command
    .option("-a, --agent <id...>", `${someAgents}; "skillbook agents" lists them`)
    .option("--dir <folder...>", "any other folder of skills")
    .option("-g, --global", "use the agents' user-level folders, not this project's")
    .option("--force", "replace files that you made or edited, saving them for undo first")
    .option("-y, --yes", "accepted for scripts; this never asks, as it can be undone")

const where = ({ agent, dir, global, force }: Options) => ({ agents: agent, dirs: dir, global, force })

export const register = (program: Command, cli: Cli): void => {
  withFolders(program.command("link [names...]").description("write skills and plugins into agents' folders"))
    .option("--all", "every enabled skill and plugin in the library")
    .option("--flat", "link a plugin as separate skills, not in each agent's own form")
    .option("--whole", "agree to the hooks, MCP servers and subagents of a whole plugin")
    .option("--no-whole", "do not ask about those that you have not agreed to")
    .addOption(choice("--scripts <answer>", "for a pin that someone else made", ["keep", "drop"]))
    .addHelpText(
      "after",
      examples(
        "link release-notes -a claude-code codex",
        "link superpowers -a cursor -g",
        "link superpowers:brainstorming -a claude-code",
        "link --all --dir tools/skills",
      ),
    )
    .action((names: ReadonlyArray<string>, options: Options) => {
      const input = {
        names,
        all: options.all,
        scripts: options.scripts,
        flat: options.flat,
        whole: options.whole,
        ...where(options),
      }
      return cli.run(asking(cli, call("link", input)), ({ linked, warnings }) => {
        cli.warn(warnings)
        return placementLines("Linked", "in", linked).join("\n") || "There is nothing to link."
      })
    })

  withFolders(program.command("unlink <names...>").description("take them out of some agents' folders, or all"))
    .addHelpText("after", examples("unlink release-notes", "unlink release-notes -a claude-code -g"))
    .action((names: ReadonlyArray<string>, options: Options) =>
      cli.run(call("unlink", { names, ...where(options) }), ({ unlinked, warnings }) => {
        cli.warn(warnings)
        return placementLines("Unlinked", "from", unlinked).join("\n") || "No folder changed."
      }),
    )

  program
    .command("status")
    .description("show how agents' folders differ from the lock and the library")
    .option("-g, --global", "only the user-level folders")
    .addHelpText("after", examples("status", "status -g"))
    .action(({ global }: Options) =>
      cli.run(call("status", { global }), (result) => {
        cli.warn(result.warnings)
        return renderStatus(result)
      }),
    )

  program
    .command("agents")
    .description("list the agents that Skillbook knows, with their folders")
    .addHelpText("after", examples("agents"))
    .action(() =>
      cli.preview(call("agents", {}), (agents) =>
        table(
          ["agent", "found", "project", "user"],
          agents.map(({ id, installed, project, user }) => [id, installed ? "yes" : "", project, fromHome(user ?? "")]),
        ),
      ),
    )
}
