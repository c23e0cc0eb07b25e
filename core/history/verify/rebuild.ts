import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Sha256 } from "../../kernel/digest.js"
import { Failed, remedy } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import { isUnknown } from "../../ledger/events/definition.js"
import { FORMAT, formatOf, newerData } from "../../ledger/events/format.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { Library } from "../../ledger/library.js"
import { compatibilityOf, markRowVersion } from "../../ledger/rows/compatibility.js"
import type { RowChanges } from "../../ledger/rows/indexes.js"
import { REBUILT } from "../../ledger/rows/indexes.js"
import { project } from "../../ledger/rows/project.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { applyWrites } from "../../ledger/rows/table.js"
import { INDEXES, Store, type StoredEvent } from "../../ledger/store/port.js"
import { retryConflicts } from "../../ledger/store/retry.js"
import { chainFault } from "./chain.js"
import { compareIndexes } from "./indexes.js"
import { type Compared, type Replayed, replayStreams, skippedRows, stateOf } from "./replay.js"

/** Each commit waits for the disk. */
const ROWS_IN_A_COMMIT = 4000

interface Remade {
  readonly stream: string
  readonly version: number
  readonly rows: ReadonlyMap<string, string>
}

/** An ordinary commit without events: it happens at once, and only if no stream has moved. */
const commitRows = Effect.fnUntraced(function* (streams: ReadonlyArray<Omit<Remade, "rows">>, changes: RowChanges) {
  yield* (yield* Store).commit({
    id: yield* newId,
    format: formatOf([], (yield* Library).domains.rowVersion),
    expected: new Map(streams.map(({ stream, version }) => [stream, version])),
    events: [],
    blobs: [],
    erase: [],
    ...changes,
  })
})

const replaceRows = (streams: ReadonlyArray<Remade>) =>
  Effect.when(
    commitRows(streams, {
      clear: streams.map(({ stream }) => ({ stream, prefix: "" })),
      remove: [],
      put: streams.flatMap(({ stream, rows }) => Array.from(rows, ([key, value]) => ({ stream, key, value }))),
    }),
    () => streams.length > 0,
  )

/** For a stream that is being written to while the rebuild runs, perhaps by a newer build. */
const remakeAlone = (stream: string) =>
  retryConflicts(
    Effect.gen(function* () {
      const { rowVersion } = (yield* Library).domains
      const remade = { stream, version: 0, rows: new Map<string, string>() }
      let hasUnknown = false
      yield* scanEvents({ stream }, (page) =>
        Effect.sync(() => {
          applyWrites(remade.rows, page.flatMap(project))
          remade.version += page.length
          hasUnknown ||= page.some(isUnknown)
        }),
      )
      const { rows } = yield* (yield* Store).read([], [compatibilityOf(stream)])
      if (hasUnknown || stateOf(rowVersion, stream, rows, remade.version) === "newer") return
      if (remade.version > 0) applyWrites(remade.rows, markRowVersion(rowVersion, remade.version))
      yield* replaceRows([remade])
    }),
  )

/** Whether the indexes were wrong; undefined if the catalog has moved, and they could not be made again. */
const remakeIndexes = Effect.fnUntraced(function* (catalog: Replayed) {
  const indexes = yield* compareIndexes(catalog)
  if (!indexes) return undefined
  return yield* commitRows([indexes.head], yield* indexes.remade).pipe(
    Effect.as(indexes.differ),
    Effect.catchTag("VersionConflict", () => Effect.succeed(undefined)),
  )
})

const repair = (stale: ReadonlyArray<Replayed>) =>
  replaceRows(stale.map(({ last: { stream, version }, rows }) => ({ stream, version, rows }))).pipe(
    Effect.catchTag("VersionConflict", () => Effect.forEach(stale, ({ last }) => remakeAlone(last.stream))),
  )

export const rebuildRows = Effect.fn("rebuild")(function* () {
  const [store, sha256, library] = yield* Effect.all([Store, Sha256, Library])
  const { position, format = FORMAT } = yield* store.read([], [])
  if (format > FORMAT) return yield* newerData(`data in format ${format}`)
  const decode = yield* library.decoder
  const result = { events: position, streams: 0, repaired: 0 }
  let failure: Failed | undefined
  const damaged = (fault: string) => {
    const message = `${fault}\nRows made from a damaged log would be wrong, so the rebuild stopped.`
    failure ??= new Failed({
      code: "damaged",
      message,
      remedies: [remedy("fill a new library from a backup", "restoreBackup", { file: null })],
    })
  }

  const read = (stored: StoredEvent, before: StoredEvent | undefined) => {
    const event = decode(stored)
    if (Either.isLeft(event)) failure ??= event.left
    const fault = chainFault(sha256, stored, Either.getOrUndefined(event), before)
    if (fault) damaged(fault.message)
    return Either.getOrUndefined(event)
  }

  const waiting: Array<Replayed> = []
  const skipped: Array<Pick<Compared, "state"> & { readonly stream: string }> = []
  let catalog: Replayed | undefined
  const orphans = yield* replayStreams("Rebuilding", position, read, (streams) =>
    Effect.gen(function* () {
      const cut = streams.find(({ last, head }) => head?.hash !== last.hash && (head?.position ?? 0) <= position)
      if (cut) damaged(`The stream ${cut.last.stream} does not end where its head says.`)
      if (failure) return yield* failure
      for (const stream of streams) {
        if (stream.state === "newer") skipped.push({ stream: stream.last.stream, state: stream.state })
        else if (stream.last.stream === CATALOG) catalog = stream
      }
      const stale = streams.filter(({ state, staleKey }) => state === "old" || staleKey !== undefined)
      result.streams += streams.length
      result.repaired += stale.filter(({ last, head }) => head?.hash === last.hash).length
      waiting.push(...stale)
      if (waiting.reduce((sum, { rows }) => sum + 1 + rows.size, 0) >= ROWS_IN_A_COMMIT)
        yield* repair(waiting.splice(0))
    }),
  )
  yield* repair(waiting)
  yield* Effect.forEach(orphans, remakeAlone)
  const wereWrong = catalog ? yield* remakeIndexes(catalog) : false
  yield* library.forget
  yield* retryConflicts(
    commitRows([], {
      clear: [],
      remove: [],
      put: [{ stream: INDEXES, key: REBUILT.prefix, value: yield* newId }],
    }),
  )
  const moved = wereWrong === undefined ? ["The indexes, as the library changed during the rebuild."] : []
  const repaired = result.repaired + orphans.length + Number(wereWrong === true)
  return { ...result, repaired, notRebuilt: [...skippedRows(skipped), ...moved] }
})
