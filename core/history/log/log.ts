import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { findSkill, lookUp, rowsNamed, skillNamed } from "../../catalog/skill/find.js"
import { threadPrefix, threadStream } from "../../conversation/threads/stream.js"
import { Actor, Caller, type Identity, may } from "../../kernel/caller.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { describe, type Event } from "../../ledger/events/definition.js"
import { idOf, keysWritten } from "../../ledger/events/event-index.js"
import { catalogTypes, changeSizes, findEvents } from "../../ledger/events/find-events.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { Library, readCatalog } from "../../ledger/library.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import { Moment } from "../../ledger/past/moment.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import { boundsOf } from "../../ledger/store/rules.js"
import { callPrefix } from "../../runnable/call/stream.js"
import { Extent, extentOf, oppositeOf, startOf } from "../changes.js"
import { historiesNamed } from "../versions/versions.js"

const LogEntry = Schema.Struct({
  position: Schema.Number,
  type: Schema.String,
  time: Schema.String,
  actor: Actor,
  change: Schema.String,
  data: Schema.Unknown,
  summary: Schema.String,
  names: Schema.Array(Schema.String),
  thread: Schema.optional(Schema.String),
  /** For a change to the library, however little of it the request shows. */
  extent: Schema.optional(Extent),
  /** The position at which that change starts, by which `undo` names it. */
  start: Schema.optional(Schema.Number),
  /** Set where the event makes that change one that cannot be undone. */
  final: Schema.optional(Schema.Boolean),
})
export type LogEntry = typeof LogEntry.Type

const threadOf = (stream: string) =>
  stream.startsWith("thread/") ? decodeURIComponent(stream.slice(stream.lastIndexOf("/") + 1)) : undefined

const entriesOf = Effect.fnUntraced(function* (events: ReadonlyArray<Event>) {
  const sizes = yield* changeSizes(events.flatMap(({ stream, change }) => (stream === CATALOG ? [change] : [])))
  return events.map((event): LogEntry => {
    const { position, type, time, actor, change, data, stream } = event
    const size = sizes.get(change)
    const inChange = size && {
      extent: extentOf(size),
      start: startOf(event, sizes),
      ...("final" in oppositeOf([event]) && { final: true }),
    }
    return { position, type, time, actor, change, data, ...describe(event), thread: threadOf(stream), ...inChange }
  })
})

/**
 * Which streams a caller sees: the library's, and their own threads and calls. An admin also sees tokens and
 * everyone's calls; only the library's own user sees everyone's threads.
 */
const visibleTo = (caller: Identity) => {
  const { owner } = caller
  const own = [threadPrefix(owner), callPrefix(owner)]
  const isAdmin = may(caller, "admin")
  return (stream: string): boolean =>
    stream === CATALOG ||
    own.some((prefix) => stream.startsWith(prefix)) ||
    (isAdmin && (owner === undefined || !stream.startsWith("thread/")))
}

const knownTypes = Effect.map(
  Effect.flatMap(Library, ({ domains }) => domains.definitions),
  ({ events }) => [...events.keys()],
)

/** A whole type name, or else every type that holds the word. */
const typesLike = Effect.fnUntraced(function* (typed: string) {
  const all = [...new Set([...(yield* knownTypes), ...(yield* catalogTypes)])]
  const word = typed.trim().toLowerCase()
  const exact = all.filter((type) => type.toLowerCase() === word)
  const types = exact.length > 0 ? exact : all.filter((type) => type.toLowerCase().includes(word))
  if (types.length > 0) return types
  const message = `There is no event type "${typed}".${didYouMean(typed, all) || ` The types are ${all.join(", ")}.`}`
  return yield* new Misused({ code: "usage", message })
})

/** Finds a skill's events by its name at the time, and by its id, which follows it through renames. */
const subjectNamed = Effect.fnUntraced(function* (name: string) {
  const present = lookUp(yield* readCatalog(selecting(...rowsNamed(name))), name)
  const [history] = present ? [] : yield* historiesNamed(name)
  const skill = present ?? (history && Arr.lastNonEmpty(history).row)
  const names = [name, skill?.name ?? name]
  const has = (event: Event) =>
    describe(event).names.some((one) => names.includes(one)) ||
    (skill !== undefined &&
      (event.definition.concerns?.(event.data).includes(skill.id) ||
        (event.stream === CATALOG && keysWritten(event).some((key) => idOf(key) === skill.id))))
  return { has, inCatalog: (yield* findEvents(skill ? [...names, skill.id] : names)).filter(has) }
})

const Whole = Schema.Int.pipe(Schema.nonNegative())

export const log = operation({
  summary: "Read the log of events, oldest first",
  access: "read",
  input: Schema.Struct({
    name: Schema.optional(Schema.String.annotations({ description: "Only those about this skill or plugin" })),
    thread: Schema.optional(Schema.String),
    library: Schema.optional(Schema.Boolean.annotations({ description: "Leave out threads and calls" })),
    type: Schema.optional(Schema.String),
    actor: Schema.optional(Schema.String.annotations({ description: "Only what this person or token did" })),
    since: Schema.optional(Moment),
    before: Schema.optional(Whole.annotations({ description: "Only earlier positions, for paging" })),
    limit: Schema.optional(Whole.annotations({ description: "Keep the newest so many: 100 unless given, all if 0" })),
  }),
  output: Schema.Array(LogEntry),
  errors: ["invalid-position", "not-found"],
  run: Effect.fn("log")(function* ({ name, thread, library, type, actor, since, before, limit = 100 }) {
    const caller = yield* Caller
    const point = since === undefined ? undefined : yield* pointOf(since)
    const from = point && "time" in point ? point.time : ""
    const most = limit || Number.POSITIVE_INFINITY
    const query = {
      stream: thread === undefined ? (library ? CATALOG : undefined) : threadStream(caller.owner, thread),
      types: type === undefined ? undefined : yield* typesLike(type),
      after: point && "position" in point ? point.position : undefined,
      before,
    }
    const subject = name === undefined ? undefined : yield* subjectNamed(name.normalize())
    const visible = visibleTo(caller)
    const who = actor?.trim().normalize().toLowerCase()
    const byActor = (event: Event) => who === undefined || event.actor.who.normalize().toLowerCase() === who

    // The index gives a subject's events in the catalog, so only the other types are scanned for it.
    const types = subject ? Arr.difference(query.types ?? (yield* knownTypes), yield* catalogTypes) : query.types
    const scanned: Array<Event> = []
    if (!(subject && query.stream === CATALOG)) {
      yield* scanEvents({ ...query, types, newestFirst: true, firstPage: most }, (page) =>
        Effect.sync(() =>
          page.every((event) => {
            if (event.time < from) return false
            if (visible(event.stream) && byActor(event) && (subject?.has(event) ?? true)) scanned.push(event)
            return scanned.length < most
          }),
        ),
      )
    }
    const bounds = boundsOf({ ...query, limit })
    const indexed = (thread === undefined && subject ? subject.inCatalog.filter(byActor) : []).filter(
      ({ position, time, type }) =>
        position > bounds.after && position < bounds.before && time >= from && (query.types?.includes(type) ?? true),
    )
    const found = [...scanned, ...indexed].sort((a, b) => a.position - b.position).slice(-most)

    const unfiltered = Object.values(query).every((filter) => filter === undefined) && !point && who === undefined
    if (found.length === 0 && name !== undefined && unfiltered)
      yield* findSkill(yield* readCatalog(skillNamed(name)), name)
    return yield* entriesOf(found)
  }),
})
