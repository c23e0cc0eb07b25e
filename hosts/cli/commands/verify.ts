import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import { withRemedies } from "../../node/command-line.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { paint } from "../terminal.js"

const BLOB_ADVICE =
  'Adding a skill again does not repair a damaged blob. To fill a new library from a backup, run "skillbook --store NEW.sqlite restore-backup BACKUP".'

const listed = (title: string, lines: ReadonlyArray<string>) =>
  lines.length > 0 ? [paint.yellow(title), ...lines.map((line) => `  ${line}`)] : []

const render = ({ ok, events, blobs, head, problems, notChecked }: OutputOf<"verify">) =>
  [
    ok
      ? `${paint.green("Sound:")} ${count(events, "event")} and ${count(blobs, "blob")}.\nHead: ${head}`
      : `${paint.red("Damaged:")} ${count(problems.length, "problem")}.`,
    ...problems.map((problem) => withRemedies(problem).replace(/^/gm, "  ")),
    ...(problems.some(({ code }) => code === "damaged-blob") ? [BLOB_ADVICE] : []),
    ...listed("Not checked:", notChecked),
  ].join("\n")

export const register = (program: Command, cli: Cli): void => {
  program
    .command("verify")
    .description("check that no event, blob or row has been damaged")
    .addHelpText("after", examples("verify", "verify --json"))
    .action(() =>
      cli.run(
        Effect.tap(call("verify", {}), ({ ok }) => cli.exitWith(ok ? 0 : 1)),
        render,
      ),
    )

  program
    .command("rebuild")
    .description("make the library's rows and indexes again from its log")
    .addHelpText("after", examples("rebuild"))
    .action(() =>
      cli.run(call("rebuild", {}), ({ events, repaired, notRebuilt }) => {
        const right = notRebuilt.length > 0 ? "no row needed repair" : "every row was already right"
        const outcome = repaired === 0 ? right : `repaired the rows of ${count(repaired, "stream")}`
        return [`Replayed ${count(events, "event")}; ${outcome}.`, ...listed("Not rebuilt:", notRebuilt)].join("\n")
      }),
    )
}
