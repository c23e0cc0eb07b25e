import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { type Blob, Digest, hexOf, Sha256 } from "../../kernel/digest.js"
import { Failed, Refused, remedy, retryWith } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import { textOf } from "../../kernel/text.js"
import type { Event, Fact } from "../../ledger/events/definition.js"
import { isUnknown } from "../../ledger/events/definition.js"
import { FORMAT, formatOf, newerData } from "../../ledger/events/format.js"
import { passGate } from "../../ledger/gate.js"
import { Library } from "../../ledger/library.js"
import { compatibilityOf, markRowVersion, requiredEvents } from "../../ledger/rows/compatibility.js"
import { mergeChanges, project, rowChanges } from "../../ledger/rows/project.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import type { Write } from "../../ledger/rows/table.js"
import { type Head, Store, type StoredEvent } from "../../ledger/store/port.js"
import { BATCH_BYTES } from "../stored-blobs.js"
import { chainFault, headHasher } from "../verify/chain.js"
import { stateOf } from "../verify/replay.js"
import { type BackupFile, invalidBackup, scanFrames } from "./frames.js"

/** The last frame of a backup. It lets a restore tell that no whole frame was lost. */
const Totals = Schema.Struct({ format: Schema.Number, events: Schema.Number, blobs: Schema.Number })

const eventsIn = (bytes: Uint8Array, after: number): ReadonlyArray<StoredEvent> =>
  textOf(bytes)
    .split("\n")
    .map((line, n) => {
      const [stream = "", version, type = "", change = "", hash = "", payload = ""] = line.split("\t")
      return { position: after + n + 1, stream, version: Number(version), type, change, hash, payload }
    })

const erasures = ({ definition, data }: Event) => definition.erases?.(data) ?? []

type BlobPlaces = ReadonlyMap<string, readonly [start: number, length: number]>

/** A restore is judged by the catalog that it ends with, whose content is still in the file. */
const passGateWith = (file: BackupFile, places: BlobPlaces, writes: ReadonlyArray<Write>) =>
  Effect.updateService(passGate({ facts: [], blobs: [], writes }), Library, (library) => ({
    ...library,
    blobs: Effect.fnUntraced(function* (digests) {
      const found = new Map(yield* library.blobs(digests))
      for (const digest of digests) {
        const place = places.get(hexOf(digest))
        if (place) found.set(digest, yield* file.read(...place))
      }
      return found
    }),
  }))

/** Reads the whole backup and writes nothing. The library must be empty, or hold the start of this very backup. */
export const checkBackup = Effect.fnUntraced(function* (file: BackupFile) {
  const [store, sha256] = yield* Effect.all([Store, Sha256])
  const decode = yield* (yield* Library).decoder
  const { position: present, format = FORMAT } = yield* store.read([], [])
  if (format > FORMAT) return yield* newerData(`data in format ${format}`)
  const notEmpty = new Refused({
    code: "not-empty",
    message: "This library already has a history of its own. Nothing was restored.",
    remedies: [
      retryWith("restore into a new one", { store: null }),
      remedy("keep one library on several machines", "sync", { url: null }),
    ],
  })
  const heads = new Map<string, Head>()
  const seen = { events: 0, blobs: 0 }
  /** What the library may hold from before a purge that it has yet to see. */
  const purged = new Set<Digest>()
  const [lastWrites, places] = [new Map<string, Write>(), new Map<string, readonly [number, number]>()]

  const checkEvents = Effect.fnUntraced(function* (page: ReadonlyArray<StoredEvent>) {
    const own = seen.events < present ? yield* store.events({ after: seen.events, limit: page.length }) : []
    if (own.some((event, n) => event.hash !== page[n]?.hash)) return yield* notEmpty
    for (const stored of page) {
      const { stream, version, hash, position } = stored
      const event = decode(stored)
      const fault = chainFault(sha256, stored, Either.getOrUndefined(event), heads.get(stream))
      if (fault) return yield* invalidBackup(file, `is damaged: ${fault.message.slice(0, -1)}`)
      if (Either.isLeft(event)) return yield* event.left
      if (isUnknown(event.right)) return yield* newerData(`an event of the type ${stored.type}`)
      if (present > 0 && position > present) for (const digest of erasures(event.right)) purged.add(digest)
      if (stream === CATALOG && position > present) {
        for (const write of project(event.right)) if (write.op !== "clear") lastWrites.set(write.key, write)
      }
      // Copies, since a slice of the page's text would keep all of it in memory.
      const head: Head = JSON.parse(JSON.stringify({ stream, version, hash, position }))
      heads.set(head.stream, head)
    }
    seen.events += page.length
  })

  yield* scanFrames(
    "Checking the backup",
    file,
    Effect.fnUntraced(function* ({ kind, hash, bytes }, start) {
      if (kind === "blob") {
        seen.blobs++
        places.set(hash, [start, bytes.length])
      } else if (kind === "events") yield* checkEvents(eventsIn(bytes, seen.events))
      else {
        const totals = Option.getOrUndefined(Schema.decodeOption(Schema.parseJson(Totals))(textOf(bytes)))
        if (totals?.events !== seen.events || totals.blobs !== seen.blobs)
          return yield* invalidBackup(file, "has lost a part")
        if (totals.format > FORMAT) return yield* newerData(`data in format ${totals.format}`)
      }
    }),
  )
  if (present > seen.events) return yield* notEmpty
  yield* passGateWith(file, places, [...lastWrites.values()])
  const head = headHasher(sha256)
  for (const last of [...heads.values()].sort((a, b) => (a.stream < b.stream ? -1 : 1))) head.add(last)
  return { present, purged, totals: { ...seen, head: head.hex() } }
})

const disturbed = new Failed({
  code: "busy",
  message: "Something else wrote to the library during the restore. Restore into a new one that nothing is using.",
})

/** Commits events as they were sealed, with the rows that they project. A purge erases its part of `purged`. */
const commit = Effect.fnUntraced(function* (
  events: ReadonlyArray<StoredEvent>,
  blobs: ReadonlyArray<Blob>,
  purged: ReadonlySet<Digest>,
) {
  const { decoder, domains } = yield* Library
  const decode = yield* decoder
  const facts: Array<Fact> = []
  const erase: Array<Digest> = []
  const expected = new Map<string, number>()
  const writes = new Map<string, Array<Write>>()
  for (const stored of events) {
    if (!writes.has(stored.stream)) {
      expected.set(stored.stream, stored.version - 1)
      writes.set(stored.stream, [])
    }
    const event = yield* decode(stored)
    writes.get(stored.stream)?.push(...project(event), ...markRowVersion(domains.rowVersion, stored.version))
    facts.push(event)
    for (const digest of erasures(event)) if (purged.has(digest)) erase.push(digest)
  }
  const store = yield* Store
  const begun = [...expected].flatMap(([stream, version]) => (version > 0 ? [compatibilityOf(stream)] : []))
  const marks = Arr.groupBy((yield* store.read([], begun)).rows, ({ stream }) => stream)
  const changes = Array.from(writes, ([stream, run]) => {
    const version = expected.get(stream) ?? 0
    const isOwn = version === 0 || stateOf(domains.rowVersion, stream, marks[stream] ?? [], version) === "current"
    // Rows of another version are left as they are, as in any commit.
    const isShared = (write: Write) => write.op === "put" && write.key.startsWith(requiredEvents.prefix)
    return rowChanges(stream, isOwn ? run : run.filter(isShared))
  })
  const position = yield* store
    .commit({
      id: yield* newId,
      format: formatOf(facts, domains.rowVersion),
      expected,
      events,
      blobs,
      erase,
      ...mergeChanges(changes),
    })
    .pipe(Effect.catchTag("VersionConflict", () => disturbed))
  if (position !== (events.at(-1)?.position ?? position)) return yield* disturbed
})

/**
 * Nothing is written until all of the backup has been checked. Blobs go in first and then whole changes,
 * so an interrupted restore leaves a sound, earlier library, and running it again finishes it.
 */
export const readBackup = Effect.fn("readBackup")(function* (file: BackupFile) {
  const { present, purged, totals } = yield* checkBackup(file)
  let waiting: ReadonlyArray<StoredEvent> = []
  let blobs: Array<Blob> = []
  let size = 0
  let read = 0
  yield* scanFrames(
    "Restoring",
    file,
    Effect.fnUntraced(function* ({ kind, hash, bytes }) {
      if (kind === "blob") {
        const digest = Digest.make(`sha256:${hash}`)
        // The backup has it, so it was stored again after the purge.
        purged.delete(digest)
        blobs.push({ digest, bytes })
        size += bytes.length
        if (size < BATCH_BYTES) return
      }
      const page = kind === "events" ? eventsIn(bytes, read) : []
      read += page.length
      const events = [...waiting, ...page.filter(({ position }) => position > present)]
      // The last change of a page may go on in the next.
      const cut =
        kind === "end" ? events.length : events.findLastIndex(({ change }) => change !== events.at(-1)?.change) + 1
      if (cut > 0 || blobs.length > 0) yield* commit(events.slice(0, cut), blobs, purged)
      waiting = events.slice(cut)
      blobs = []
      size = 0
    }),
  )
  return totals
})

export const restoreBytes = (bytes: Uint8Array) =>
  readBackup({
    name: "The backup",
    size: bytes.length,
    read: (offset, length) => Effect.sync(() => bytes.slice(offset, offset + length)),
  })
