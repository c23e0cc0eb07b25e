import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Failed } from "../../core/kernel/errors.js"
import { Store, type StorePort } from "../../core/ledger/store/port.js"
import { connect } from "./connection.js"
import { failureOf, moved, notRewritten } from "./failure.js"
import { integrityFaults } from "./integrity.js"
import { readsOf } from "./reads.js"
import { emptyLog, rewriteFile, writerOf } from "./writes.js"

/** With SQLite's own wait in each, about half a minute. */
const triesWhileLocked = 1000

const openFile = (path: string) => {
  const connection = connect(path)
  const reads = readsOf(connection.db)
  return { ...connection, reads, commit: writerOf(connection.db, (streams) => reads.snapshot(streams, [])) }
}

const open = Effect.fnUntraced(function* (path: string) {
  const attempt = <A>(work: () => A, tries = triesWhileLocked): Effect.Effect<A, Failed> =>
    Effect.catchIf(
      Effect.try({ try: work, catch: (cause) => failureOf(path, cause) }),
      (failure) => failure.code === "busy" && tries > 1,
      () => Effect.delay(attempt(work, tries - 1), "5 millis"),
    )

  let file: ReturnType<typeof openFile> = yield* Effect.acquireRelease(
    attempt(() => openFile(path)),
    () => Effect.sync(() => file.close()),
  )
  if (file.oldLog) {
    yield* Effect.logWarning(
      `The last changes to the library that was at ${path} are kept in ${file.oldLog}. To read them, put it beside that file, under that file's name with "-wal" added.`,
    )
  }

  /** A reader follows the path. A writer stops, or it could commit to one library what it decided from another. */
  const withFile = <A>(work: (current: typeof file) => A) =>
    attempt(() => {
      if (file.isCurrent()) return work(file)
      if (file.isWritable) throw moved(path)
      const old = file
      file = openFile(path)
      old.close()
      return work(file)
    })

  const scrub = Effect.mapError(
    Effect.all([withFile(({ db }) => rewriteFile(db)), withFile(({ db }) => emptyLog(db))]),
    (failure) => notRewritten(path, failure),
  )

  return {
    read: (streams, ranges) => withFile(({ reads }) => reads.snapshot(streams, ranges)),
    commit: (commit) =>
      withFile((current) => current.write(() => current.commit(commit))).pipe(
        Effect.flatMap((outcome) => (typeof outcome === "number" ? Effect.succeed(outcome) : Effect.fail(outcome))),
        Effect.tap(commit.erase.length > 0 ? scrub : Effect.void),
      ),
    events: (query) => withFile(({ reads }) => reads.events(query)),
    eventsByStream: (page) => withFile(({ reads }) => reads.eventsByStream(page)),
    rows: (page) => withFile(({ reads }) => reads.rows(page)),
    heads: (page) => withFile(({ reads }) => reads.heads(page)),
    blobs: (digests) => withFile(({ reads }) => reads.blobs(digests)),
    blobSizes: (page) => withFile(({ reads }) => reads.blobSizes(page)),
    selfCheck: Effect.flatMap(
      withFile(({ db }) => db),
      (db) => Effect.tryPromise({ try: () => integrityFaults(db), catch: (cause) => failureOf(path, cause) }),
    ),
  } satisfies StorePort
})

/** A library in one SQLite file, which any number of processes may share. The file and its folder are made if missing. */
export const sqliteStore = (path: string): Layer.Layer<Store, Failed> => Layer.scoped(Store, open(resolve(path)))
