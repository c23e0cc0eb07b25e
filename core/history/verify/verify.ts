import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Fiber from "effect/Fiber"
import { Sha256 } from "../../kernel/digest.js"
import { remedy } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import { isUnknown } from "../../ledger/events/definition.js"
import { FORMAT, newerData } from "../../ledger/events/format.js"
import { Library } from "../../ledger/library.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { Store, type StoredEvent } from "../../ledger/store/port.js"
import { auditBlobs } from "./blob-audit.js"
import { chainFault, type Damage, headHasher } from "./chain.js"
import { compareIndexes } from "./indexes.js"
import { type Compared, replayStreams, skippedRows } from "./replay.js"

const MOST_PROBLEMS = 100

/** Which positions have been seen, a bit each. */
const positionSet = (last: number) => {
  const bits = new Uint8Array((last >> 3) + 1)
  const has = (position: number) => ((bits[position >> 3] ?? 0) & (1 << (position & 7))) !== 0
  return {
    add: (position: number) => {
      bits[position >> 3] = (bits[position >> 3] ?? 0) | (1 << (position & 7))
    },
    *gaps(): Iterable<Damage> {
      for (let position = 1; position <= last; position++) {
        if (has(position)) continue
        let end = position
        while (end < last && !has(end + 1)) end++
        const which = end === position ? `Event ${position} is` : `Events ${position} to ${end} are`
        yield { code: "missing-event", position, message: `${which} missing.` }
        position = end
      }
    },
  }
}

const stale = (what: string): Damage => ({
  code: "stale-projection",
  message: `${what} do not match the log.`,
  remedies: [remedy("make them again", "rebuild")],
})

const unsound = (finding: string): Damage => ({
  code: "damaged-store",
  message: `The store itself is damaged (${finding}).`,
  remedies: [remedy("save what it holds, and restore that into a new store", "backup", { out: null })],
})

const endFault = ({ last, head }: Compared): Damage | undefined => {
  if (head?.hash === last.hash) return undefined
  const code = head?.version === last.version ? "edited-event" : "missing-event"
  return {
    code,
    position: last.position,
    message: `The stream ${last.stream} ends at event ${last.position}, which is not its recorded head.`,
  }
}

export const verifyLibrary = Effect.fn("verify")(function* () {
  const [store, sha256] = yield* Effect.all([Store, Sha256])
  const { position, format = FORMAT } = yield* store.read([], [])
  if (format > FORMAT) return yield* newerData(`data in format ${format}`)
  const decode = yield* (yield* Library).decoder
  const problems: Array<Damage> = []
  const report = (damage: Damage | undefined) => damage && problems.length < MOST_PROBLEMS && problems.push(damage)
  const selfCheck = yield* Effect.fork(store.selfCheck ?? Effect.succeed([]))
  yield* Effect.yieldNow()
  const blobs = yield* auditBlobs(report)
  const positions = positionSet(position)
  const head = headHasher(sha256)
  let events = 0
  let unknown = 0
  /** Rows can be judged, and rebuilt, only from a stream that is whole. */
  const broken = new Set<string>()
  const reportIn = (stream: string, damage: Damage | undefined) => {
    if (damage) broken.add(stream)
    report(damage)
  }
  const reportStale = (stream: string, key?: string) =>
    broken.has(stream) || report(stale(`The rows of ${stream}${key ? `, ${key} among them,` : ""}`))
  const skipped: Array<Pick<Compared, "state"> & { readonly stream: string }> = []
  let catalog: Compared | undefined

  const read = (stored: StoredEvent, before: StoredEvent | undefined) => {
    const decoded = decode(stored)
    const event = Either.getOrUndefined(decoded)
    const message = () => `Event ${stored.position} (${stored.type}) cannot be read.`
    const fault = chainFault(sha256, stored, event, before)
    reportIn(
      stored.stream,
      fault ?? (event ? undefined : { code: "unreadable-event", position: stored.position, message: message() }),
    )
    if (event) blobs.expect(event, stored.stream === CATALOG)
    positions.add(stored.position)
    events++
    if (event && isUnknown(event)) unknown++
    return event
  }

  const orphans = yield* replayStreams("Verifying", position, read, (streams) => {
    for (const stream of streams) {
      head.add(stream.last)
      // Written to since the check began, so its rows are rightly ahead.
      if (stream.head && stream.head.position > position) continue
      reportIn(stream.last.stream, endFault(stream))
      if (stream.staleKey !== undefined) reportStale(stream.last.stream, stream.staleKey)
      if (stream.state !== "current") skipped.push({ stream: stream.last.stream, state: stream.state })
      else if (stream.last.stream === CATALOG) catalog = stream
    }
    return blobs.checkLists
  })
  for (const gap of positions.gaps()) report(gap)
  for (const stream of orphans) reportStale(stream)
  blobs.reportMissing()
  // The indexes derive from the log and the file lists, so they can be judged only if those are sound.
  const indexes = catalog && problems.length === 0 ? yield* compareIndexes(catalog) : undefined
  if (indexes?.differ) report(stale("The indexes"))
  for (const finding of yield* Fiber.join(selfCheck)) report(unsound(finding))
  const notChecked = [
    ...(unknown > 0 ? [`The content that ${count(unknown, "event")} of a newer Skillbook may name.`] : []),
    ...skippedRows(skipped),
  ]
  return { ok: problems.length === 0, events, blobs: blobs.count, head: head.hex(), problems, notChecked }
})
