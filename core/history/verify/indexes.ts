import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { entriesIn, eventIndexOf, indexedIn, UNKNOWN } from "../../ledger/events/event-index.js"
import { indexRowsUpTo } from "../../ledger/events/find-events.js"
import { Library } from "../../ledger/library.js"
import { areBuilt, BUILT, buildIndexes, LISTINGS, type RowChanges } from "../../ledger/rows/indexes.js"
import { CATALOG, Rows } from "../../ledger/rows/rows.js"
import { INDEXES, type Row, Store } from "../../ledger/store/port.js"
import type { Replayed } from "./replay.js"

/** Whether the stored event index lacks anything. It may hold more: the files of lists that have been purged since. */
const lacksEvents = (buckets: string, wanted: ReadonlyArray<Row>, stored: ReadonlyArray<Row>) => {
  const inBuckets = (rows: ReadonlyArray<Row>) => rows.filter(({ key }) => key.startsWith(buckets))
  const values = new Map(stored.map(({ key, value }) => [key, value]))
  const entries = new Set(entriesIn(inBuckets(stored)).map(({ hash, version }) => `${hash}:${version}`))
  // What an older build could not read, it listed under one key, and counted no rows for.
  const unread = new Set(entriesIn(inBuckets(stored), [UNKNOWN]).map(({ version }) => version))
  const differs = ({ key, value }: Row) => (unread.size > 0 ? !values.has(key) : values.get(key) !== value)
  return (
    wanted.some((row) => !row.key.startsWith(buckets) && differs(row)) ||
    entriesIn(inBuckets(wanted)).some(({ hash, version }) => !unread.has(version) && !entries.has(`${hash}:${version}`))
  )
}

/**
 * The ledger's indexes as a replayed catalog makes them, and whether any that is in use differs.
 * Undefined if the catalog has moved since the replay.
 */
export const compareIndexes = Effect.fnUntraced(function* ({ last, rows }: Replayed) {
  const [store, { domains }] = yield* Effect.all([Store, Library])
  const all = { stream: INDEXES, prefix: "" }
  const snapshot = yield* store.read([CATALOG], [all])
  const head = snapshot.heads.get(CATALOG)
  if (head?.hash !== last.hash) return undefined

  const { put } = buildIndexes(domains.indexes, Rows.of(rows), head.hash)
  const wanted = new Set(put.flatMap(({ key }) => (key === BUILT.prefix ? [] : [key])))
  const stored = snapshot.rows.filter(({ key }) => domains.indexes.some(({ name }) => key.startsWith(`${name}/`)))
  const rowsDiffer = Either.match(
    Either.try(() => areBuilt(domains.indexes, snapshot, head)),
    {
      onLeft: () => true,
      onRight: (built) => built && (stored.length !== wanted.size || stored.some(({ key }) => !wanted.has(key))),
    },
  )

  // The event index is in use even where it lags, as a search adds only the events after it.
  const indexed = Math.min(indexedIn(domains, snapshot.rows).version, head.version)
  const events = yield* indexRowsUpTo(indexed)
  const listings = snapshot.rows.filter(({ key }) => key.startsWith(LISTINGS.prefix))
  const remade = Effect.map(
    indexed === head.version ? Effect.succeed(events) : indexRowsUpTo(head.version),
    (events): RowChanges => ({ clear: [all], remove: [], put: [...put, ...events, ...listings] }),
  )
  return {
    head,
    remade,
    differ: rowsDiffer || lacksEvents(eventIndexOf(domains).buckets.prefix, events, snapshot.rows),
  }
})
