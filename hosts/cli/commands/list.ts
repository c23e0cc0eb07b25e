import type { Command } from "commander"
import { call } from "../../../core/app/client.js"
import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import { teamOf } from "../../../core/kernel/origin.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { paint } from "../terminal.js"

const row = ({ name, kind, enabled, plugin, source, origin, description }: SkillSummary) => [
  name,
  enabled ? kind : paint.yellow("off"),
  teamOf({ origin })?.replace(/^\w+:\/\//, "") ?? plugin ?? source,
  description,
]

export const register = (program: Command, cli: Cli): void => {
  program
    .command("list")
    .description("list the skills and commands in the library")
    .option("--at <position|time>", "as the library was then")
    .addHelpText("after", examples("list", "list --at 12", "list --at 2026-03-01", "list --at 2h"))
    .action(({ at }: { at?: string }) =>
      cli.run(call("list", { at }), (skills) => {
        if (skills.length > 0) return table(["name", "kind", "from", "description"], skills.map(row))
        return at ? "The library was empty then." : 'The library is empty. Add skills with "skillbook add SOURCE".'
      }),
    )
}
