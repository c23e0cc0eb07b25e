import * as Arr from "effect/Array"
import type { OutputOf } from "../../core/app/client.js"
import type { Refreshed } from "../../core/sync/follow/refreshed.js"
import { withRemedies } from "../node/command-line.js"
import type { Cli } from "./cli.js"
import { listed } from "./folders/placements.js"
import { paintNotice, print } from "./terminal.js"

/** What a team's refresh did, a line for each kind of change. It prints the warnings. */
export const teamLines = (cli: Cli, { changes, heldBack, warnings }: Refreshed): ReadonlyArray<string> => {
  cli.warn([
    ...heldBack.map(({ name, reason }) => ({ code: "held-back", message: `Not taken: ${name}. ${reason}` })),
    ...warnings,
  ])
  return Object.values(Arr.groupBy(changes, ({ change, reason }) => `${change} ${reason}`)).map((some) => {
    const [{ change, reason }] = some
    return `  ${change} ${listed(some)}${reason ? `: ${reason}` : ""}`
  })
}

export const printRefreshed = (cli: Cli, team: OutputOf<"refreshTeams">["followed"][number], dryRun = false): void => {
  const [{ url, heldBack, error }, lines] = [team, teamLines(cli, team)]
  if (error)
    cli.note(`${paintNotice.red("error:")} ${url} was not refreshed, and stays as it was. ${withRemedies(error)}`)
  if (error || cli.json) return
  cli.progress.clear()
  if (lines.length > 0) print([`${dryRun ? "Would come from" : "From"} ${url}:`, ...lines].join("\n"))
  else print(`Nothing ${heldBack.length > 0 ? "else is " : ""}new from ${url}.`)
}
