import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Sha256 } from "../../kernel/digest.js"
import { Failed } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import { FORMAT, newerData } from "../../ledger/events/format.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { Library } from "../../ledger/library.js"
import { project } from "../../ledger/rows/project.js"
import { applyWrites } from "../../ledger/rows/table.js"
import { Store, type StoredEvent } from "../../ledger/store/port.js"
import { retryConflicts } from "../../ledger/store/retry.js"
import { chainFault } from "./chain.js"
import { type Replayed, replayStreams } from "./replay.js"

/** Each commit waits for the disk. */
const ROWS_IN_A_COMMIT = 4000

interface Remade {
  readonly stream: string
  readonly version: number
  readonly rows: ReadonlyMap<string, string>
}

/** An ordinary commit without events: each stream's rows change at once, and only if it has not moved. */
const replaceRows = Effect.fnUntraced(function* (streams: ReadonlyArray<Remade>) {
  if (streams.length === 0) return
  yield* (yield* Store).commit({
    id: yield* newId,
    format: 1,
    expected: new Map(streams.map(({ stream, version }) => [stream, version])),
    events: [],
    blobs: [],
    erase: [],
    clear: streams.map(({ stream }) => ({ stream, prefix: "" })),
    remove: [],
    put: streams.flatMap(({ stream, rows }) => Array.from(rows, ([key, value]) => ({ stream, key, value }))),
  })
})

/** For a stream that is being written to while the rebuild runs. */
const remakeAlone = (stream: string) =>
  retryConflicts(
    Effect.gen(function* () {
      const remade = { stream, version: 0, rows: new Map<string, string>() }
      yield* scanEvents({ stream }, (page) =>
        Effect.sync(() => {
          applyWrites(remade.rows, page.flatMap(project))
          remade.version += page.length
        }),
      )
      yield* replaceRows([remade])
    }),
  )

const mend = (stale: ReadonlyArray<Replayed>) =>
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
    const message = `${fault}\nRows made from a damaged log would be wrong, so the rebuild stopped. Restore a backup.`
    failure ??= new Failed({ code: "damaged", message })
  }

  const read = (stored: StoredEvent, before: StoredEvent | undefined) => {
    const event = decode(stored)
    if (Either.isLeft(event)) failure ??= event.left
    const fault = chainFault(sha256, stored, Either.getOrUndefined(event), before)
    if (fault) damaged(fault.message)
    return Either.getOrUndefined(event)
  }

  const waiting: Array<Replayed> = []
  const orphans = yield* replayStreams("Rebuilding", position, read, (streams) =>
    Effect.gen(function* () {
      const cut = streams.find(({ last, head }) => head?.hash !== last.hash && (head?.position ?? 0) <= position)
      if (cut) damaged(`The stream ${cut.last.stream} does not end where its head says.`)
      if (failure) return yield* failure
      const stale = streams.filter(({ staleKey }) => staleKey !== undefined)
      result.streams += streams.length
      result.repaired += stale.filter(({ last, head }) => head?.hash === last.hash).length
      waiting.push(...stale)
      if (waiting.reduce((sum, { rows }) => sum + 1 + rows.size, 0) >= ROWS_IN_A_COMMIT) yield* mend(waiting.splice(0))
    }),
  )
  yield* mend(waiting)
  yield* Effect.forEach(orphans, remakeAlone)
  yield* library.forget
  return { ...result, repaired: result.repaired + orphans.length }
})
