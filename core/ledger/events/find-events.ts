import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Library } from "../library.js"
import { type Reader, saveDerived } from "../read/stream-rows.js"
import { CATALOG } from "../rows/rows.js"
import { PAGE, type Range, type Row, Store } from "../store/port.js"
import type { Event } from "./definition.js"
import {
  type ChangeSize,
  entriesIn,
  eventIndexOf,
  type Indexed,
  indexEvents,
  indexedIn,
  UNKNOWN,
} from "./event-index.js"

export const currentReader = Effect.map(
  Effect.all([Store, Library]),
  ([store, { domains, decoder }]): Reader => ({ store, domains, decoder }),
)

/** The catalog's events from one version to another. */
export const eventsBetween = Effect.fnUntraced(function* (first: number, last: number) {
  const { store, decoder } = yield* currentReader
  const decode = yield* decoder
  const events: Array<Event> = []
  for (let version = first - 1; version < last; version += PAGE) {
    const limit = Math.min(PAGE, last - version)
    const page = yield* store.eventsByStream({ after: { stream: CATALOG, version }, limit })
    const wanted = page.filter((event) => event.stream === CATALOG && event.version <= version + limit)
    events.push(...(yield* Either.all(wanted.map(decode))))
  }
  return events
})

/** How many events are indexed at once. More would take memory, and fewer would make more rows. */
const BATCH = 2 * PAGE

/** The rows that take the index from where it is to a version of the catalog. */
export const indexRowsUpTo = Effect.fnUntraced(function* (version: number, from: Indexed = { version: 0, types: [] }) {
  const reader = yield* currentReader
  const rows = new Map<string, Row>()
  let indexed = from
  let waiting: ReadonlyArray<Event> = []
  for (let read = from.version; read < version; read += BATCH) {
    const last = Math.min(read + BATCH, version)
    const events = waiting.concat(yield* eventsBetween(read + 1, last))
    // The last change of a batch may go on in the next.
    const cut =
      last === version ? events.length : events.findLastIndex(({ change }) => change !== events.at(-1)?.change) + 1
    const batch = yield* indexEvents(reader, indexed, events.slice(0, cut))
    for (const row of batch.rows) rows.set(row.key, row)
    indexed = batch.indexed
    waiting = events.slice(cut)
  }
  return [...rows.values()]
})

/** Reads rows of the index, having first added the events that another build or a restore wrote without it. */
const readIndex = Effect.fnUntraced(function* (rangesOf: (index: ReturnType<typeof eventIndexOf>) => Array<Range>) {
  const reader = yield* currentReader
  const index = eventIndexOf(reader.domains)
  const ranges = rangesOf(index)
  const { heads, rows: stored } = yield* reader.store.read([CATALOG], [index.indexed, ...ranges])
  const [head, indexed] = [heads.get(CATALOG), indexedIn(reader.domains, stored)]
  const rows = stored.filter(({ key }) => key !== index.indexed.prefix)
  if (!head || head.version <= indexed.version) return { rows, indexed }
  const put = yield* indexRowsUpTo(head.version, indexed)
  yield* saveDerived(reader, head, { clear: [], remove: [], put })
  const prefixes = new Set(ranges.map(({ prefix }) => prefix))
  const added = put.filter(({ key }) => prefixes.has(key) || prefixes.has(key.slice(0, key.lastIndexOf("/") + 1)))
  return { rows: rows.concat(added), indexed: indexedIn(reader.domains, put) }
})

/** Reading this many events too many costs less than another trip to the store. */
const WIDEST_GAP = 8

/**
 * The catalog's events that have any of these names, row ids or blobs, oldest first.
 * A few others may be among them, and so is every event that this build does not know.
 */
export const findEvents = Effect.fnUntraced(function* (keys: ReadonlyArray<string>) {
  const all = [...keys, UNKNOWN]
  const { rows } = yield* readIndex((index) => index.bucketsOf(all))
  const versions = new Set(entriesIn(rows, all).map(({ version }) => version))
  const runs: Array<{ first: number; last: number }> = []
  for (const version of [...versions].sort((a, b) => a - b)) {
    const run = runs.at(-1)
    if (run && version - run.last <= WIDEST_GAP) run.last = version
    else runs.push({ first: version, last: version })
  }
  const events = yield* Effect.forEach(runs, ({ first, last }) => eventsBetween(first, last))
  return events.flat().filter(({ version }) => versions.has(version))
})

/** The sizes of those of the given changes that are the catalog's. */
export const changeSizes = Effect.fnUntraced(function* (changes: ReadonlyArray<string>) {
  const ids = [...new Set(changes)]
  const index = eventIndexOf((yield* Library).domains)
  const found = ids.length > 0 ? (yield* readIndex(() => ids.map(index.change))).rows : []
  const values = new Map(found.map(({ key, value }) => [key, value]))
  const sizes = new Map<string, ChangeSize>()
  for (const id of ids) {
    const value = values.get(index.change(id).prefix)
    if (value !== undefined) sizes.set(id, JSON.parse(value))
  }
  return sizes
})

/** The types of event that the catalog holds. */
export const catalogTypes = Effect.map(
  readIndex(() => []),
  ({ indexed }) => indexed.types,
)
