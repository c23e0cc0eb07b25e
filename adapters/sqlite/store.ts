import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Failed } from "../../core/kernel/errors.js"
import { Store, type StorePort } from "../../core/ledger/store/port.js"
import { openDatabase } from "./database.js"
import { failureOf } from "./failure.js"
import { integrityFaults } from "./integrity.js"
import { readsOf } from "./reads.js"
import { emptyLog, rewriteFile, writerOf } from "./writes.js"

/** With SQLite's own wait in each, about half a minute. */
const triesWhileLocked = 1000

const open = Effect.fnUntraced(function* (path: string) {
  const attempt = <A>(work: () => A, tries = triesWhileLocked): Effect.Effect<A, Failed> =>
    Effect.catchIf(
      Effect.try({ try: work, catch: (cause) => failureOf(path, cause) }),
      (failure) => failure.code === "busy" && tries > 1,
      () => Effect.delay(attempt(work, tries - 1), "5 millis"),
    )

  const db = yield* Effect.acquireRelease(
    attempt(() => openDatabase(path)),
    (db) => Effect.sync(() => db.close()),
  )
  const reads = readsOf(db)
  const write = writerOf(db, (streams) => reads.snapshot(streams, []))

  const scrub = Effect.mapError(
    Effect.all([attempt(() => rewriteFile(db)), attempt(() => emptyLog(db))]),
    ({ code }) =>
      new Failed({
        code,
        message: `The content is out of the library, but ${path} could not be rewritten (${code}), so traces may remain in it. Move the library to a new file with "skillbook backup" and "skillbook restore-backup".`,
      }),
  )

  return {
    read: (streams, ranges) => attempt(() => reads.snapshot(streams, ranges)),
    commit: (commit) =>
      attempt(() => write(commit)).pipe(
        Effect.flatMap((outcome) => (typeof outcome === "number" ? Effect.succeed(outcome) : Effect.fail(outcome))),
        Effect.tap(commit.erase.length > 0 ? scrub : Effect.void),
      ),
    events: (query) => attempt(() => reads.events(query)),
    eventsByStream: (page) => attempt(() => reads.eventsByStream(page)),
    rows: (page) => attempt(() => reads.rows(page)),
    heads: (page) => attempt(() => reads.heads(page)),
    blobs: (digests) => attempt(() => reads.blobs(digests)),
    blobSizes: (page) => attempt(() => reads.blobSizes(page)),
    selfCheck: Effect.tryPromise({
      try: () => integrityFaults(db),
      catch: (cause) => failureOf(path, cause),
    }),
  } satisfies StorePort
})

/** A library in one SQLite file, which any number of processes may share. The file and its folder are made if missing. */
export const sqliteStore = (path: string): Layer.Layer<Store, Failed> => Layer.scoped(Store, open(resolve(path)))
