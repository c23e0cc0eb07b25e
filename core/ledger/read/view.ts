import * as Effect from "effect/Effect"
import type { Failed } from "../../kernel/errors.js"
import { isUnknown } from "../events/definition.js"
import { compatibilityOf, rowStateOf } from "../rows/compatibility.js"
import { areBuilt, BUILT, buildIndexes, targetOf } from "../rows/indexes.js"
import { evolve } from "../rows/project.js"
import { CATALOG, type Catalog, Rows } from "../rows/rows.js"
import { EVERYTHING, entriesFor, type Selection, select } from "../rows/selection.js"
import type { Need, Write } from "../rows/table.js"
import { type Head, INDEXES, PAGE, type Range, type Snapshot } from "../store/port.js"
import { eventsUpTo, type Reader, replayRows, rowsIn, saveDerived } from "./stream-rows.js"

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

interface Cached {
  readonly head: Head | undefined
  readonly stored: Catalog
  /** With the host's own rows laid over it. */
  readonly catalog: Catalog
}

const isRowOf = (stream: string) => (row: { readonly stream: string }) => row.stream === stream

/** Reads needs from the store, unless the catalog has moved from `head`. */
const fetchAt = ({ store }: Reader, head: Head | undefined) =>
  Effect.fnUntraced(function* (needs: ReadonlyArray<Need>) {
    const read = (ranges: ReadonlyArray<Range>) =>
      Effect.map(store.read([CATALOG], ranges), ({ heads, rows }) =>
        heads.get(CATALOG)?.hash === head?.hash ? rows : undefined,
      )
    const rows = yield* read(
      needs.map(({ kind, key }) => ({
        stream: kind === "indexed" ? INDEXES : CATALOG,
        prefix: key,
        exact: kind === "row",
      })),
    )
    const indexes = new Map(needs.flatMap((need) => (need.kind === "indexed" ? [[need.index.name, need.index]] : [])))
    const targets = rows?.filter(isRowOf(INDEXES)).flatMap(({ key }) => {
      const index = indexes.get(key.slice(0, key.indexOf("/")))
      return index ? [{ stream: CATALOG, prefix: targetOf(index, key), exact: true }] : []
    })
    const found = targets?.length ? yield* read(targets) : []
    return rows && found && [...rows.filter(isRowOf(CATALOG)), ...found].map(({ key, value }) => [key, value] as const)
  })

/**
 * Gives views of a library. A selection is read from the store by key. Once the whole catalog has been needed it stays
 * in memory, follows new events, and answers selections too.
 */
export const viewer = (reader: Reader, overlay?: (stored: Catalog) => ReadonlyArray<Write>) => {
  const { store, domains } = reader
  let cached: Cached | undefined

  const cache = (head: Head | undefined, stored: Catalog) => {
    cached = { head, stored, catalog: overlay ? stored.after(overlay(stored)) : stored }
    return cached
  }

  /** Undefined unless a page of known events leads from the cached head to this one. */
  const catchUp = Effect.fnUntraced(function* (from: Cached, head: Head | undefined) {
    if (from.head?.hash === head?.hash) return from
    const behind = (head?.version ?? 0) - (from.head?.version ?? 0)
    if (!head || behind <= 0 || behind > PAGE) return undefined
    const events = yield* Effect.orElseSucceed(eventsUpTo(reader, head, from.head?.position ?? 0), () => [])
    const follows = events.length === behind && events[0]?.previous === (from.head?.hash ?? null)
    return follows && !events.some(isUnknown) ? cache(head, evolve(from.stored, events)) : undefined
  })

  const view = Effect.fnUntraced(function* ({ catalog: selection, ranges = [], streams: others = [] }: Reads = {}) {
    const streams = [...new Set([CATALOG, ...others, ...ranges.map(({ stream }) => stream)])]
    const snapshotWith = (...more: ReadonlyArray<Range>) =>
      store.read(streams, [BUILT, ...streams.map(compatibilityOf), ...ranges, ...more])
    const stateIn = (snapshot: Snapshot, stream: string) =>
      rowStateOf(
        domains.rowVersion,
        rowsIn(snapshot, stream, compatibilityOf(stream).prefix),
        snapshot.heads.get(stream),
      )
    const migrated = new Set<string>()
    const rowsAt = Effect.fnUntraced(function* (snapshot: Snapshot, stream: string) {
      const [state, head] = [stateIn(snapshot, stream), snapshot.heads.get(stream)]
      if (state === "current" || !head) return rowsIn(snapshot, stream)
      const { rows, saved } = yield* replayRows(reader, head, state === "old")
      if (saved) migrated.add(stream)
      return rows
    })

    const known = cached
    const byKey = selection !== undefined && !known && !overlay
    let snapshot = known || byKey ? yield* snapshotWith() : undefined
    let whole = known && snapshot && (yield* catchUp(known, snapshot.heads.get(CATALOG)))
    let catalog: Catalog | undefined
    if (byKey && snapshot && stateIn(snapshot, CATALOG) === "current") {
      const head = snapshot.heads.get(CATALOG)
      if (areBuilt(domains.indexes, snapshot, head)) catalog = yield* select(selection, fetchAt(reader, head))
    }
    // One read of everything cannot be overtaken by a writer, so it also serves where reading by key was.
    if (!snapshot || !(catalog || (whole && stateIn(snapshot, CATALOG) !== "old"))) {
      snapshot = yield* snapshotWith({ stream: CATALOG, prefix: EVERYTHING.key })
      whole = cache(snapshot.heads.get(CATALOG), yield* rowsAt(snapshot, CATALOG))
    }
    const read = snapshot
    const { format, position, heads } = read
    const ownsRows = (stream: string) => migrated.has(stream) || stateIn(read, stream) === "current"

    const head = heads.get(CATALOG)
    let hasIndexes = ownsRows(CATALOG) && areBuilt(domains.indexes, read, head)
    if (byKey && whole && head && !hasIndexes && ownsRows(CATALOG)) {
      hasIndexes = yield* saveDerived(reader, head, 1, buildIndexes(domains.indexes, whole.stored, head.hash))
    }

    const all = whole?.catalog ?? Rows.empty
    // A selection gets only what it asked for from memory too, so that one that asks for too little fails everywhere.
    catalog ??= (selection && (yield* select(selection, (needs) => Effect.succeed(entriesFor(all, needs))))) ?? all
    const rows = new Map([[CATALOG, rowsIn(read, CATALOG, compatibilityOf(CATALOG).prefix)]])
    for (const stream of streams.slice(1)) rows.set(stream, yield* rowsAt(read, stream))
    const result: View = {
      format,
      position,
      heads,
      catalog,
      rowsOf: (stream) => rows.get(stream) ?? Rows.empty,
      ownsRows,
      hasIndexes,
    }
    return result
  })

  return {
    view: (reads?: Reads): Effect.Effect<View, Failed> => view(reads),
    /** Drops the catalog in memory, for when rows change without an event. */
    forget: Effect.sync(() => {
      cached = undefined
    }),
  }
}
