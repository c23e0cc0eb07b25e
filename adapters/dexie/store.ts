import { Dexie } from "dexie"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Failed } from "../../core/kernel/errors.js"
import { Store, type StorePort } from "../../core/ledger/store/port.js"
import { Database, type DexieStoreOptions, failureOf } from "./database.js"
import { readBlobSizes, readBlobs, readEvents, readEventsByStream, readHeads, readRows, readSnapshot } from "./reads.js"
import { writeCommit } from "./writes.js"

export type { DexieStoreOptions }

const open = Effect.fnUntraced(function* (name: string, options: DexieStoreOptions) {
  const attempt = <A>(work: () => PromiseLike<A>) =>
    Effect.tryPromise({ try: work, catch: (cause) => failureOf(name, cause) })

  const db = yield* Effect.acquireRelease(
    Effect.sync(() => new Database(name, options)),
    (db) => Effect.sync(() => db.close()),
  )
  yield* attempt(() => db.open())

  return {
    read: (streams, ranges) => attempt(() => readSnapshot(db, streams, ranges)),
    commit: (commit) =>
      Effect.flatMap(
        attempt(() => writeCommit(db, commit)),
        (outcome) => (typeof outcome === "number" ? Effect.succeed(outcome) : Effect.fail(outcome)),
      ),
    events: (query) => attempt(() => readEvents(db, query)),
    eventsByStream: (page) => attempt(() => readEventsByStream(db, page)),
    rows: (page) => attempt(() => readRows(db, page)),
    heads: (page) => attempt(() => readHeads(db, page)),
    blobs: (digests) => attempt(() => readBlobs(db, digests)),
    blobSizes: (page) => attempt(() => readBlobSizes(db, page)),
  } satisfies StorePort
})

/** A library in the browser's IndexedDB, which all tabs and workers of one origin may share. */
export const dexieStore = (name: string, options: DexieStoreOptions = {}): Layer.Layer<Store, Failed> =>
  Layer.scoped(Store, open(name, options))

/** Empties a library in one transaction. Whoever has it open must open it again. */
export const eraseDexieStore = async (name: string, options: DexieStoreOptions = {}): Promise<void> => {
  const db = new Database(name, options)
  try {
    await db.transaction("rw", db.tables, () => Dexie.Promise.all(db.tables.map((table) => table.clear())))
  } catch (cause) {
    throw failureOf(name, cause)
  } finally {
    db.close()
  }
}
