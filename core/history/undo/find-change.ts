import * as Effect from "effect/Effect"
import { Refused } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { readEvents, scanEvents } from "../../ledger/events/read-log.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import type { Moment } from "../../ledger/past/moment.js"
import { CATALOG } from "../../ledger/rows/rows.js"

/** The events of one command, in order. */
export type Change = readonly [Event, ...ReadonlyArray<Event>]

const FIRST_PAGE = 8

/** The events of `event`'s change on one side of it. A change is one run of its stream. */
const siblings = Effect.fnUntraced(function* (event: Event, side: "before" | "after") {
  const found: Array<Event> = []
  const query = { stream: event.stream, [side]: event.position, newestFirst: side === "before", firstPage: FIRST_PAGE }
  yield* scanEvents(query, (page) =>
    Effect.sync(() => page.every((other) => other.change === event.change && found.push(other))),
  )
  return side === "before" ? found.reverse() : found
})

const changeOf = Effect.fnUntraced(function* (event: Event) {
  const [first = event, ...rest] = [...(yield* siblings(event, "before")), event, ...(yield* siblings(event, "after"))]
  const change: Change = [first, ...rest]
  return change
})

/** The change that holds a position. */
export const changeAt = Effect.fnUntraced(function* (position: Moment) {
  const point = yield* pointOf(position)
  const [event] =
    "position" in point && point.position > 0 ? yield* readEvents({ after: point.position - 1, limit: 1 }) : []
  if (event) return yield* changeOf(event)
  return yield* new Refused({
    code: "invalid-position",
    message: `"${position}" is not a position from "skillbook log".`,
  })
})

/** The newest change to the catalog, before `before` if given, that `wanted` accepts. */
export const lastChange = Effect.fnUntraced(function* (wanted: (change: Change) => boolean, before?: number) {
  while (true) {
    const [event] = yield* readEvents({ stream: CATALOG, before, newestFirst: true, limit: 1 })
    if (!event) return undefined
    const change: Change = yield* changeOf(event)
    if (wanted(change)) return change
    before = change[0].position
  }
})
