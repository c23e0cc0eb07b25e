import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { plugins } from "../catalog/plugin/tables.js"
import { pluginSwitches, skillSwitches, skills } from "../catalog/skill/tables.js"
import { NotFound, Refused, remedy } from "../kernel/errors.js"
import type { Event, Fact, Opposite } from "../ledger/events/definition.js"
import type { ChangeSize } from "../ledger/events/event-index.js"
import { changeSizes, eventsBetween } from "../ledger/events/find-events.js"
import { readEvents } from "../ledger/events/read-log.js"
import { pointOf } from "../ledger/past/catalog-at.js"
import type { Moment } from "../ledger/past/moment.js"
import { evolve } from "../ledger/rows/project.js"
import { CATALOG, Rows } from "../ledger/rows/rows.js"

/** The events of one command, in order. */
export type Change = Arr.NonEmptyReadonlyArray<Event>

export const Extent = Schema.Struct({
  events: Schema.Number,
  skills: Schema.Number,
  plugins: Schema.Number,
}).annotations({ description: "All that the change did: its events, and the skills and plugins that they wrote" })
export type Extent = typeof Extent.Type

export const extentOf = ({ events, rows }: ChangeSize): Extent => ({
  events,
  skills: Math.max(rows[skills.prefix] ?? 0, rows[skillSwitches.prefix] ?? 0),
  plugins: Math.max(rows[plugins.prefix] ?? 0, rows[pluginSwitches.prefix] ?? 0),
})

/** The position at which an event's change starts. */
export const startOf = ({ position, version, change }: Event, sizes: ReadonlyMap<string, ChangeSize>): number =>
  position - version + (sizes.get(change)?.first ?? version)

export const changeWithId = Effect.fnUntraced(function* (id: string) {
  const size = (yield* changeSizes([id])).get(id)
  const events = size ? yield* eventsBetween(size.first, size.first + size.events - 1) : []
  if (Arr.isNonEmptyReadonlyArray(events)) return events
  return yield* new NotFound({
    code: "not-found",
    message: `No change to the library has the id "${id}".`,
    facts: { change: id },
    remedies: [remedy("see the changes", "log", { library: true })],
  })
})

const CHANGE_ID = /^[0-9a-z]{19}$/

/** The change that has this id, or holds this position. Outside the catalog, that is the one event. */
export const changeAt = Effect.fnUntraced(function* (where: Moment) {
  if (CHANGE_ID.test(String(where))) return yield* changeWithId(String(where))
  const point = yield* pointOf(where)
  const [event] =
    "position" in point && point.position > 0 ? yield* readEvents({ after: point.position - 1, limit: 1 }) : []
  if (event) return event.stream === CATALOG ? yield* changeWithId(event.change) : Arr.of(event)
  return yield* new Refused({
    code: "invalid-position",
    message: `"${where}" is neither a position in the log nor the id of a change.`,
    facts: { position: where },
    remedies: [remedy("see the positions", "log")],
  })
})

/** The facts that take back a whole change, last first, or why one of its events is final. */
export const oppositeOf = (facts: ReadonlyArray<Fact>): Opposite => {
  const undoing: Array<Fact> = []
  for (const { definition, data } of facts.toReversed()) {
    const opposite = definition.opposite(data)
    if ("final" in opposite) return opposite
    undoing.push(...opposite)
  }
  return undoing
}

/** The rows that facts write, as they were before and as they are after. Their opposites hold the former. */
export const sidesOf = (facts: ReadonlyArray<Fact>) => {
  const undoing = facts.toReversed().flatMap((fact) => {
    const opposite = oppositeOf([fact])
    return "final" in opposite ? [] : opposite
  })
  return { before: evolve(Rows.empty, undoing), after: evolve(Rows.empty, facts) }
}
