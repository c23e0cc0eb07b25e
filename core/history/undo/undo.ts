import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { type Actor, Caller } from "../../kernel/caller.js"
import { type Failed, Misused, Refused, remedy } from "../../kernel/errors.js"
import { operation, requireAccess } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { describe, type Event, type Fact } from "../../ledger/events/definition.js"
import { idOf, keysWritten } from "../../ledger/events/event-index.js"
import { changeSizes, findEvents } from "../../ledger/events/find-events.js"
import { readEvents } from "../../ledger/events/read-log.js"
import type { Library } from "../../ledger/library.js"
import { Moment } from "../../ledger/past/moment.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { EVERYTHING, selecting } from "../../ledger/rows/selection.js"
import type { Store } from "../../ledger/store/port.js"
import { type Change, changeAt, changeWithId, Extent, extentOf, oppositeOf, startOf } from "../changes.js"
import { ChangeUndone } from "../events.js"
import { lacksContent, neededBy } from "../purge/purged.js"
import { decideUndo, type Obstacle, rowsToUndo } from "./decide.js"

/** Beyond this, one read of the whole catalog is quicker than reading by key. */
const MOST_KEYS = 5000

/** Callers of a server go by their names. Those who open the store themselves count as one person. */
const isOwn = (caller: Actor, { who, host }: Actor) => who === caller.who || (host !== "http" && caller.host !== "http")

/** Whether an event did something to the library, rather than only record something. */
const matters = (event: Event) => {
  const undoing = oppositeOf([event])
  return "final" in undoing || undoing.length > 0
}

/** The caller's newest change to the library, before a position if given. */
const lastOwnChange = Effect.fnUntraced(function* (before?: number) {
  const { actor } = yield* Caller
  for (let limit = 4; ; limit = Math.min(limit * 4, 256)) {
    const page = yield* readEvents({ stream: CATALOG, before, newestFirst: true, limit })
    const own = page.find((event) => isOwn(actor, event.actor) && matters(event))
    const last = own ?? page.at(-1)
    if (!last) return undefined
    const position = startOf(last, yield* changeSizes([last.change]))
    if (own) return { id: own.change, position }
    before = isOwn(actor, last.actor) ? last.position : position
  }
})

const lastUndoOf = (id: string) =>
  Effect.map(findEvents([id]), (found) => found.findLast((event) => ChangeUndone.is(event) && event.data.change === id))

/** The undo that took a change back, unless that was undone in its turn. */
const undoOf = (id: string): Effect.Effect<Event | undefined, Failed, Store | Library> =>
  Effect.gen(function* () {
    const last = yield* lastUndoOf(id)
    return last && !(yield* undoOf(last.change)) ? last : undefined
  })

/** Whether a change will stand undone once the change `undoing` is taken back. */
const willBeUndone = (id: string, undoing: string): Effect.Effect<boolean, Failed, Store | Library> =>
  Effect.gen(function* () {
    if (id === undoing) return true
    const last = yield* lastUndoOf(id)
    return last !== undefined && !(yield* willBeUndone(last.change, undoing))
  })

/** The caller's last change before this one that will still be in effect, and is no undo. */
const stepBack = Effect.fnUntraced(function* ({ change, position }: Pick<Event, "change" | "position">) {
  for (let own = yield* lastOwnChange(position); own; own = yield* lastOwnChange(own.position)) {
    const [first] = yield* readEvents({ after: own.position - 1, limit: 1 })
    if (first && !ChangeUndone.is(first) && !(yield* willBeUndone(own.id, change))) return own.position
  }
  return undefined
})

/** What facts do, in words. Those that write the most come first. */
const summariesOf = (facts: ReadonlyArray<Fact>) =>
  facts
    .map((fact) => ({ size: keysWritten(fact).length, summary: describe(fact).summary }))
    .sort((a, b) => b.size - a.size)
    .map(({ summary }) => summary)

/**
 * The later changes that wrote these rows and are still in effect, newest first, each by the position at which it
 * starts. One that was undone is left out, and so is its undo.
 */
const changesInTheWay = Effect.fnUntraced(function* (first: Event, keys: ReadonlyArray<string>) {
  const contested = new Set(keys)
  const events = (keys.length > 0 ? yield* findEvents(keys.map(idOf)) : [])
    .filter((event) => event.position > first.position && event.change !== first.change)
    .filter((event) => keysWritten(event).some((key) => contested.has(key)))
  const sizes = yield* changeSizes(events.map(({ change }) => change))
  const found: Array<{ subject: string; note: string }> = []
  for (const event of new Map(events.toReversed().map((event) => [event.change, event])).values()) {
    const start = startOf(event, sizes)
    const [opening] = yield* readEvents({ after: start - 1, limit: 1 })
    const cancels = opening && ChangeUndone.is(opening) && opening.data.position > first.position
    if (!cancels && !(yield* undoOf(event.change)))
      found.push({ subject: String(start), note: describe(event).summary })
  }
  return found
})

const refusal = Effect.fnUntraced(function* ([first]: Change, { reason, keys = [], remedies }: Obstacle) {
  const later = yield* changesInTheWay(first, keys)
  const advice = later.length > 0 ? "Undo those first, newest first. " : ""
  return yield* new Refused({
    code: "cannot-undo",
    message: `The change at ${first.position} cannot be undone: ${reason}.\n${advice}Nothing was changed.`,
    details: later,
    facts: { position: first.position, change: first.change },
    remedies,
  })
})

const chosenChange = Effect.fnUntraced(function* (position: Moment | undefined, id: string | undefined) {
  if (position !== undefined && id !== undefined) {
    return yield* new Misused({ code: "usage", message: "Give either a position or the id of a change, not both." })
  }
  if (position !== undefined) return yield* changeAt(position)
  const chosen = id ?? (yield* lastOwnChange())?.id
  if (chosen !== undefined) return yield* changeWithId(chosen)
  return yield* new Refused({ code: "cannot-undo", message: "You have made no change to undo." })
})

export const undo = operation({
  summary: "Take back your last change to the library, or the one with an id or position, by adding its opposite",
  access: "write",
  input: Schema.Struct({
    position: Schema.optional(Moment.annotations({ description: "Of any event of the change" })),
    change: Schema.optional(Schema.String.annotations({ description: "The id of the change" })),
  }),
  output: Schema.Struct({
    /** Where the undone change starts. */
    position: Schema.Number,
    change: Schema.String,
    /** What the undone change had done. */
    undone: Schema.Array(Schema.String),
    /** What the undo did, the largest things first. */
    effect: Schema.optional(Schema.Array(Schema.String)),
    extent: Schema.optional(Extent),
    /** Where the caller's last change before it that is still in effect starts, to go further back. */
    earlier: Schema.optional(Schema.Number),
  }),
  errors: ["cannot-undo", "invalid-position", "not-found"],
  run: Effect.fn("undo")(function* (input) {
    const events = yield* chosenChange(input.position, input.change)
    for (const access of new Set(events.map(({ definition }) => definition.undoAccess))) yield* requireAccess(access)
    const undone = { change: events[0].change, position: events[0].position }
    const size = (yield* changeSizes([undone.change])).get(undone.change)
    const result = {
      ...undone,
      undone: events.map((event) => describe(event).summary),
      extent: size && extentOf(size),
      earlier: yield* stepBack(undone),
    }
    const needs = rowsToUndo(events)
    return yield* change(
      Effect.fnUntraced(function* ({ catalog }) {
        const earlierUndo = yield* undoOf(undone.change)
        if (earlierUndo) {
          return yield* refusal(events, {
            reason: `it was already undone at ${earlierUndo.position}`,
            remedies: [remedy("redo it", "undo", { position: earlierUndo.position })],
          })
        }
        const decided = decideUndo(catalog, events)
        if (Either.isLeft(decided)) return yield* refusal(events, decided.left)
        if (yield* lacksContent(decided.right.flatMap(({ definition, data }) => neededBy(definition.data, data)))) {
          return yield* refusal(events, { reason: "the content it would bring back has been purged" })
        }
        return {
          facts: [ChangeUndone.make(undone), ...decided.right],
          result: { ...result, effect: summariesOf(decided.right) },
        }
      }),
      { catalog: needs.length > MOST_KEYS ? selecting(EVERYTHING) : selecting(...needs) },
    )
  }),
})
