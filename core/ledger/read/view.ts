import * as Effect from "effect/Effect"
import type { Failed } from "../../kernel/errors.js"
import { buildIndexes } from "../rows/indexes.js"
import { CATALOG, type Catalog, Rows } from "../rows/rows.js"
import { EVERYTHING, entriesFor, type Selection, select } from "../rows/selection.js"
import type { Range, Snapshot } from "../store/port.js"
import { readByKey } from "./by-key.js"
import { type Cached, CatalogCache, type Overlay } from "./catalog-cache.js"
import type { Taken } from "./snapshot.js"
import { takeSnapshot } from "./snapshot.js"
import { type Reader, saveDerived } from "./stream-rows.js"

export interface Reads {
  /** The rows of the catalog; all of them unless given. */
  readonly catalog?: Selection | undefined
  /** Rows of other streams. */
  readonly ranges?: ReadonlyArray<Range> | undefined
  /** Streams of which only the head is needed. */
  readonly streams?: ReadonlyArray<string> | undefined
}

/** The library at one moment. */
export interface View extends Omit<Snapshot, "rows"> {
  readonly catalog: Catalog
  /** Those rows of another stream that were asked for. */
  readonly rowsOf: (stream: string) => Rows
  /** Whether a stream's stored rows are of this build's version, and so are its to update. */
  readonly ownsRows: (stream: string) => boolean
  readonly hasIndexes: boolean
}

interface Read {
  readonly snapshot: Taken
  readonly catalog: Catalog
  readonly hasIndexes: boolean
}

/** From memory too a selection gets only what it asked for, so that one that asks for too little fails everywhere. */
const selectFrom = ({ catalog }: Cached, selection: Selection | undefined) =>
  Effect.map(
    selection ? select(selection, (needs) => Effect.succeed(entriesFor(catalog, needs))) : Effect.succeed(undefined),
    (selected) => selected ?? catalog,
  )

/**
 * Gives views of a library, reading the catalog in the cheapest way that applies: from memory, by key, or whole.
 * A read may commit rows and indexes that it had to derive, but never an event.
 */
export const viewer = (reader: Reader, overlay?: Overlay) => {
  const { store, domains } = reader
  const cache = new CatalogCache(reader, overlay)
  type Take = (...more: ReadonlyArray<Range>) => Effect.Effect<Taken, Failed>

  const fromMemory = Effect.fnUntraced(function* (take: Take, selection: Selection | undefined, cached: Cached) {
    const snapshot = yield* take()
    const current = yield* cache.catchUp(cached, snapshot)
    return current && { snapshot, catalog: yield* selectFrom(current, selection), hasIndexes: snapshot.hasIndexes }
  })

  const byKey = Effect.fnUntraced(function* (take: Take, selection: Selection) {
    const snapshot = yield* take()
    if (!snapshot.hasIndexes) return undefined
    const catalog = yield* select(selection, readByKey(store, snapshot.heads.get(CATALOG)))
    return catalog && { snapshot, catalog, hasIndexes: true }
  })

  /** One read, which no writer can overtake. If a selection had to come this way for want of indexes, it builds them. */
  const whole = Effect.fnUntraced(function* (take: Take, selection: Selection | undefined) {
    const snapshot = yield* take({ stream: CATALOG, prefix: EVERYTHING.key })
    const current = cache.keep(snapshot, yield* snapshot.rowsOf(CATALOG))
    const { head, stored } = current
    let { hasIndexes } = snapshot
    if (selection && head && !hasIndexes && snapshot.stateOf(CATALOG) === "current") {
      hasIndexes = yield* saveDerived(reader, head, buildIndexes(domains.indexes, stored, head.hash))
    }
    return { snapshot, catalog: yield* selectFrom(current, selection), hasIndexes }
  })

  const view = Effect.fnUntraced(function* ({ catalog: selection, ranges = [], streams = [] }: Reads = {}) {
    const others = new Set([...streams, ...ranges.map(({ stream }) => stream)])
    others.delete(CATALOG)
    const take: Take = (...more) => takeSnapshot(reader, [CATALOG, ...others], [...ranges, ...more])

    let read: Read | undefined
    if (cache.latest) read = yield* fromMemory(take, selection, cache.latest)
    // An overlay depends on the whole catalog.
    else if (selection && !overlay) read = yield* byKey(take, selection)
    const { snapshot, catalog, hasIndexes } = read ?? (yield* whole(take, selection))

    const rows = new Map([[CATALOG, snapshot.compatibilityRows(CATALOG)]])
    for (const stream of others) rows.set(stream, yield* snapshot.rowsOf(stream))
    const { format, position, heads } = snapshot
    const rowsOf = (stream: string) => rows.get(stream) ?? Rows.empty
    const ownsRows = (stream: string) => snapshot.stateOf(stream) === "current"
    return { format, position, heads, catalog, rowsOf, ownsRows, hasIndexes } satisfies View
  })

  return {
    view: (reads?: Reads): Effect.Effect<View, Failed> => view(reads),
    forget: Effect.sync(() => {
      cache.latest = undefined
    }),
  }
}
