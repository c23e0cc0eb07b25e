import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Event } from "../events/definition.js"
import { scanEvents } from "../events/read-log.js"
import { project } from "../rows/project.js"
import { CATALOG, Rows } from "../rows/rows.js"
import { applyWrites } from "../rows/table.js"
import { Store } from "../store/port.js"
import { type Moment, type Point, parseMoment } from "./moment.js"

export const pointOf = Effect.fnUntraced(function* (moment: Moment) {
  const { position } = yield* (yield* Store).read([], [])
  return yield* parseMoment(moment, yield* Clock.currentTimeMillis, position)
})

export const isBy = (event: Event, point: Point): boolean =>
  "position" in point ? event.position <= point.position : event.time <= point.time

/** The catalog as it stood at a moment. A position within a change stands for all of it, as no one saw less. */
export const catalogAt = Effect.fn("catalogAt")(function* (moment: Moment) {
  const point = yield* pointOf(moment)
  const rows = new Map<string, string>()
  let change: string | undefined
  yield* scanEvents({ stream: CATALOG }, (page) =>
    Effect.sync(() =>
      page.every((event) => {
        if (event.change !== change && !isBy(event, point)) return false
        change = event.change
        applyWrites(rows, project(event))
        return true
      }),
    ),
  )
  return Rows.of(rows)
})
