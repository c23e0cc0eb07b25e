import * as Arr from "effect/Array"
import type { Refreshed } from "../../core/sync/follow/summary.js"
import type { Cli } from "./cli.js"
import { listed } from "./folders/placements.js"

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
