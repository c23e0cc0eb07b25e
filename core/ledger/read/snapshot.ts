import * as Effect from "effect/Effect"
import { compatibilityOf, rowStateOf } from "../rows/compatibility.js"
import { areBuilt, BUILT, REBUILT } from "../rows/indexes.js"
import { CATALOG } from "../rows/rows.js"
import { INDEXES, type Range } from "../store/port.js"
import { type Reader, replayRows, rowsIn } from "./stream-rows.js"

/** One read of the store: the heads of these streams, these ranges, and what says whether their rows can be used. */
export const takeSnapshot = Effect.fnUntraced(function* (
  reader: Reader,
  streams: ReadonlyArray<string>,
  ranges: ReadonlyArray<Range>,
) {
  const { store, domains } = reader
  const stored = yield* store.read(streams, [BUILT, REBUILT, ...streams.map(compatibilityOf), ...ranges])
  const { format, position, heads } = stored
  const compatibilityRows = (stream: string) => rowsIn(stored, stream, compatibilityOf(stream).prefix)
  const migrated = new Set<string>()
  const stateOf = (stream: string) =>
    migrated.has(stream) ? "current" : rowStateOf(domains.rowVersion, compatibilityRows(stream), heads.get(stream))

  return {
    format,
    position,
    heads,
    compatibilityRows,
    stateOf,
    hasIndexes: stateOf(CATALOG) === "current" && areBuilt(domains.indexes, stored, heads.get(CATALOG)),
    lastRebuild: rowsIn(stored, INDEXES).value(REBUILT.prefix),
    /** The rows that were read of a stream. If they are of another version it is replayed, and old ones are replaced. */
    rowsOf: Effect.fnUntraced(function* (stream: string) {
      const [state, head] = [stateOf(stream), heads.get(stream)]
      if (state === "current" || !head) return rowsIn(stored, stream)
      const { rows, saved } = yield* replayRows(reader, head, state === "old")
      if (saved) migrated.add(stream)
      return rows
    }),
  }
})

export type Taken = Effect.Effect.Success<ReturnType<typeof takeSnapshot>>
