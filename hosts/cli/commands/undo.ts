import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { paint } from "../terminal.js"
import { extentText } from "./log.js"

const MOST_LINES = 8

const renderUndo = ({ position, effect = [], extent, earlier }: OutputOf<"undo">) =>
  [
    `Undid the change at ${position}${extent && (extent.events > 1 || extent.plugins > 0) ? `, to ${extentText(extent)}` : ""}.${effect.length > 0 ? " This undo:" : ""}`,
    ...effect.slice(0, MOST_LINES).map((summary) => `  ${summary}`),
    ...(effect.length > MOST_LINES ? [`  and ${effect.length - MOST_LINES} more`] : []),
    paint.dim(`"skillbook undo" redoes it${earlier ? `; "skillbook undo ${earlier}" goes further back` : ""}.`),
  ].join("\n")

export const register = (program: Command, cli: Cli): void => {
  program
    .command("undo [position|id]")
    .description("take back your last change, or the one with a position or id from the log")
    .option("-y, --yes", "accepted for scripts; undoing never asks, as it can be undone")
    .addHelpText("after", examples("undo", "undo 12"))
    .action((position: string | undefined) => cli.run(call("undo", { position }), renderUndo))

  program
    .command("restore <name>")
    .description("make a skill, present, renamed or removed, what it once was")
    .requiredOption("--to <position|time>", "when")
    .option("--as <name>", "give it another name, where another skill has taken its own")
    .addHelpText("after", examples("restore release-notes --to 12", "restore release-notes --to 2d"))
    .action((name: string, { to, as }: { to: string; as?: string }) =>
      cli.run(call("restore", { name, to, as }), (skill) => {
        if (!skill.changed) return `${skill.name} has not changed since ${to}.`
        return `${skill.name} is as it was at ${to}.${skill.renamedFrom ? ` It is no longer named ${skill.renamedFrom}.` : ""}`
      }),
    )
}
