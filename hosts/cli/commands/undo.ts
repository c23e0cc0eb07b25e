import type { Command } from "commander"
import { undo } from "../../../core/history/undo/undo.js"
import { restore } from "../../../core/history/versions/restore.js"
import { perform } from "../../../core/kernel/operation.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { paint } from "../terminal.js"

const MOST_LINES = 8

const renderUndo = ({ position, undone, earlier }: typeof undo.output.Type) =>
  [
    `Undid the change at ${position}:`,
    ...undone.slice(0, MOST_LINES).map((summary) => `  ${summary}`),
    ...(undone.length > MOST_LINES ? [`  and ${undone.length - MOST_LINES} more`] : []),
    paint.dim(`"skillbook undo" redoes it${earlier ? `; "skillbook undo ${earlier}" goes further back` : ""}.`),
  ].join("\n")

export const register = (program: Command, cli: Cli): void => {
  program
    .command("undo [position]")
    .description("take back the last change, or the one at a position in the log")
    .option("-y, --yes", "accepted for scripts; undoing never asks, as it can be undone")
    .addHelpText("after", examples("undo", "undo 12"))
    .action((position: string | undefined) => cli.run(perform(undo, { position }), renderUndo))

  program
    .command("restore <name>")
    .description("make a skill, present or removed, what it once was")
    .requiredOption("--to <position|time>", "when")
    .addHelpText("after", examples("restore release-notes --to 12", "restore release-notes --to 2d"))
    .action((name: string, { to }: { to: string }) =>
      cli.run(perform(restore, { name, to }), (skill) =>
        skill.changed ? `${skill.name} is as it was at ${to}.` : `${skill.name} has not changed since ${to}.`,
      ),
    )
}
