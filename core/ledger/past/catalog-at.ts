import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Order from "effect/Order"
import { isUnknown } from "../events/definition.js"
import { currentReader } from "../events/find-events.js"
import { scanEvents } from "../events/read-log.js"
import { project } from "../rows/project.js"
import { CATALOG, Rows } from "../rows/rows.js"
import { applyWrites } from "../rows/table.js"
import { Store } from "../store/port.js"
import { type Checkpoint, checkpointBy, isDue, saveCheckpoint } from "./checkpoints.js"
import { isBy, type Moment, parseMoment } from "./moment.js"

export const pointOf = Effect.fnUntraced(function* (moment: Moment) {
  const { position } = yield* (yield* Store).read([], [])
  return yield* parseMoment(moment, yield* Clock.currentTimeMillis, position)
})

const later = Order.max(Order.string)

/** The catalog as it stood at a moment. A position within a change stands for all of it, as no one saw less. */
export const catalogAt = Effect.fn("catalogAt")(function* (moment: Moment) {
  const [reader, point] = [yield* currentReader, yield* pointOf(moment)]
  const start = yield* checkpointBy(reader, point)
  const rows = new Map(start?.rows)
  let last: Checkpoint = start?.checkpoint ?? { position: 0, time: "", change: "" }
  let [replayed, allKnown] = [0, true]
  yield* scanEvents(
    { stream: CATALOG, after: last.position, firstPage: 125 },
    Effect.fnUntraced(function* (page) {
      for (const event of page) {
        const { position, time, change } = event
        if (change !== last.change) {
          if (!isBy(event, point)) return false
          // Rows that an unknown event would have written are missing, so a newer build must not be given these.
          if (allKnown && isDue(replayed, rows.size)) {
            yield* saveCheckpoint(reader, last, rows)
            replayed = 0
          }
        }
        applyWrites(rows, project(event))
        last = { position, time: later(time, last.time), change }
        allKnown &&= !isUnknown(event)
        replayed++
      }
      return true
    }),
  )
  return Rows.of(rows)
})
