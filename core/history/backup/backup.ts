import * as Effect from "effect/Effect"
import { concatBytes } from "../../files/archive/concat.js"
import { hexOf, Sha256 } from "../../kernel/digest.js"
import { Failed, remedy } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import { bytesOf } from "../../kernel/text.js"
import { erasingTypes } from "../../ledger/blobs.js"
import { hashOf } from "../../ledger/events/seal.js"
import { Library } from "../../ledger/library.js"
import { PAGE, Store, type StoredEvent } from "../../ledger/store/port.js"
import { scanBlobs } from "../stored-blobs.js"
import { frameOf, SIGNATURE } from "./frames.js"

/** Its position is its place in the file. No field holds a tab or a line break: the payload is JSON, the rest printable ASCII. */
const lineOf = ({ stream, version, type, change, hash, payload }: StoredEvent) =>
  `${stream}\t${version}\t${type}\t${change}\t${hash}\t${payload}`

const damaged = (what: string) =>
  new Failed({
    code: "damaged",
    message: `${what} is damaged, so a backup would not restore.`,
    remedies: [remedy("see all the damage", "verify")],
  })

/** Writes the library as it stood when this began, a few megabytes at a time. Others may go on writing. */
export const writeBackup = <E>(write: (chunks: ReadonlyArray<Uint8Array>) => Effect.Effect<void, E>) =>
  Effect.gen(function* () {
    const [store, sha256, progress] = yield* Effect.all([Store, Sha256, Progress])
    const writeText = (kind: string, text: string) => {
      const bytes = bytesOf(text)
      return write(frameOf({ kind, hash: sha256.hex(bytes), bytes }))
    }
    const { position, format = 1 } = yield* store.read([], [])
    const totals = { format, events: 0, blobs: 0 }

    yield* write([bytesOf(SIGNATURE)])
    yield* scanBlobs((blobs): Effect.Effect<void, E | Failed> => {
      const bad = blobs.find(({ digest, bytes }) => sha256.hex(bytes) !== hexOf(digest))
      totals.blobs += blobs.length
      if (bad) return damaged(`The blob ${bad.digest}`)
      return write(blobs.flatMap(({ digest, bytes }) => frameOf({ kind: "blob", hash: hexOf(digest), bytes })))
    })
    while (totals.events < position) {
      const page = yield* store.events({ after: totals.events, before: position + 1, limit: PAGE })
      const bad = page.findIndex(
        (event, n) => event.position !== totals.events + n + 1 || hashOf(sha256, event) !== event.hash,
      )
      if (bad >= 0 || page.length === 0) return yield* damaged(`Event ${totals.events + Math.max(bad, 0) + 1}`)
      yield* writeText("events", page.map(lineOf).join("\n"))
      totals.events += page.length
      progress.report({ label: "Backing up", done: totals.events, total: position })
    }
    const types = erasingTypes(yield* (yield* Library).domains.definitions)
    if ((yield* store.events({ types, after: position, limit: 1 })).length > 0) {
      return yield* new Failed({ code: "busy", message: "Content was purged while the backup ran. Make it again." })
    }
    yield* writeText("end", JSON.stringify(totals))
    return totals
  })

export const backupBytes = Effect.fn("backup")(function* () {
  const parts: Array<Uint8Array> = []
  const totals = yield* writeBackup((chunks) => Effect.sync(() => void parts.push(...chunks)))
  return { ...totals, bytes: concatBytes(parts) }
})
