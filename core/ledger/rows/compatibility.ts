// The rows through which builds of different ages share a stream. Their shapes never change, so every build reads them.
import * as Schema from "effect/Schema"
import type { Head, Range } from "../store/port.js"
import type { Rows } from "./rows.js"
import { table, type Write } from "./table.js"

/** The events in a stream that a build must know before it writes there. */
export const requiredEvents = table("ledger-requires", Schema.Struct({ type: Schema.String, version: Schema.Number }))

/** For each row version from 2 on that wrote a stream's rows: how many of its events they reflect. */
const rowVersions = table("ledger-rows", Schema.Number)

export const compatibilityOf = (stream: string): Range => ({ stream, prefix: "ledger-" })

/** Says that a stream's rows are of this version, up to this event. */
export const markRowVersion = (rowVersion: number, events: number): ReadonlyArray<Write> =>
  rowVersion === 1 ? [] : [rowVersions.put(String(rowVersion), events)]

/**
 * `old` rows are of an earlier version, or an earlier build has written to their stream since.
 * `newer` ones are left to the build that made them; this one replays the stream in memory.
 */
export type RowState = "current" | "old" | "newer"

export const rowStateOf = (rowVersion: number, rows: Rows, head: Pick<Head, "version"> | undefined): RowState => {
  const marks = rows.all(rowVersions)
  if ([...marks.keys()].some((version) => Number(version) > rowVersion)) return "newer"
  if (!head || rowVersion === 1) return "current"
  return marks.size === 1 && marks.get(String(rowVersion)) === head.version ? "current" : "old"
}
