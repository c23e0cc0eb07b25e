import * as Effect from "effect/Effect"
import type { Row, StorePort } from "../../ledger/store/port.js"
import { INDEXES } from "../../ledger/store/port.js"

/** Reads every row once, in order. Each call gives those of the streams up to a name, or all that are left. */
export const rowReader = (store: StorePort, limit: number) => {
  let waiting: ReadonlyArray<Row> = []
  let after: Row | undefined
  let ended = false

  return Effect.fnUntraced(function* (through?: string) {
    const streams = new Map<string, Array<Row>>()
    let run: Array<Row> = []
    while (true) {
      for (const [index, row] of waiting.entries()) {
        if (row.stream === INDEXES) continue
        if (row.stream !== run[0]?.stream) {
          if (through !== undefined && row.stream > through) {
            waiting = waiting.slice(index)
            return streams
          }
          run = []
          streams.set(row.stream, run)
        }
        run.push(row)
      }
      waiting = ended ? [] : yield* store.rows({ after, limit })
      if (waiting.length === 0) return streams
      ended = waiting.length < limit
      after = waiting.at(-1)
    }
  })
}
