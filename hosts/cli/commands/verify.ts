import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { rebuild, verify } from "../../../core/history/maintenance.js"
import { perform } from "../../../core/kernel/operation.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { paint } from "../terminal.js"

const render = ({ ok, events, blobs, head, problems }: typeof verify.output.Type) =>
  ok
    ? `${paint.green("Sound:")} ${count(events, "event")} and ${count(blobs, "blob")}.\nHead: ${head}`
    : [
        `${paint.red("Damaged:")} ${count(problems.length, "problem")}.`,
        ...problems.map(({ message }) => `  ${message}`),
      ].join("\n")

export const register = (program: Command, cli: Cli): void => {
  program
    .command("verify")
    .description("check that no event, blob or row has been damaged")
    .addHelpText("after", examples("verify", "verify --json"))
    .action(() =>
      cli.run(
        Effect.tap(perform(verify, {}), ({ ok }) => cli.exitWith(ok ? 0 : 1)),
        render,
      ),
    )

  program
    .command("rebuild")
    .description("make the library's rows again from its log")
    .addHelpText("after", examples("rebuild"))
    .action(() =>
      cli.run(perform(rebuild, {}), ({ events, repaired }) => {
        const outcome =
          repaired === 0 ? "every row was already right" : `mended the rows of ${count(repaired, "stream")}`
        return `Replayed ${count(events, "event")}; ${outcome}.`
      }),
    )
}
