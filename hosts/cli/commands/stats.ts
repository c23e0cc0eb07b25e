import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { localTime, paint } from "../terminal.js"

type Stats = OutputOf<"stats">

const row = ({ name, enabled, loads, commands, lastUsedAt, indexChars, listed }: Stats["skills"][number]) => [
  name,
  `${loads}`,
  `${commands}`,
  lastUsedAt ? localTime(lastUsedAt) : paint.dim("never"),
  indexChars > 0 ? `${indexChars}${listed ? "" : paint.dim(" (not listed)")}` : paint.dim(enabled ? "none" : "off"),
]

const render = ({ index, skills }: Stats) => {
  if (skills.length === 0) return 'The library is empty. Add skills with "skillbook add SOURCE".'
  const unused = skills.filter(({ lastUsedAt }) => lastUsedAt === null)
  const left = index.omitted > 0 ? `, and leaves out ${index.omitted}` : ""
  return [
    table(["name", "loads", "commands", "last used", "index characters"], skills.map(row)),
    "",
    `${skills.length - unused.length} used, ${unused.length} never used.`,
    `The index lists ${count(index.listed, "skill")} in ${index.chars} of its ${index.budget} characters${left}.`,
  ].join("\n")
}

export const registerStats = (program: Command, cli: Cli): void => {
  program
    .command("stats")
    .description("show what is used, what never is, and what each skill costs in the index")
    .addHelpText("after", examples("stats", "stats --json"))
    .action(() => cli.run(call("stats", {}), render))
}
