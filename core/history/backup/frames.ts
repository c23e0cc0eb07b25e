import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sha256 } from "../../kernel/digest.js"
import { Failed, Refused, reasonOf } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import { bytesOf, textOf } from "../../kernel/text.js"

/** A backup is this line, then frames: `<kind> <size> <sha256>`, a line break, and that many bytes. */
export const SIGNATURE = "skillbook backup 1\n"

export interface Frame {
  readonly kind: string
  readonly hash: string
  readonly bytes: Uint8Array
}

/** A backup that can be read more than once: a file, or bytes at hand. */
export interface BackupFile {
  readonly name: string
  readonly size: number
  readonly read: (offset: number, length: number) => Effect.Effect<Uint8Array, Failed>
}

/** What a browser's File and Node's Blob have in common. */
interface Sliceable {
  readonly size: number
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> }
}

const READ_AHEAD = 1024 * 1024

/** Reads ahead, as most frames are small and each read of a browser's file goes through another process. */
export const backupIn = (file: Sliceable, name: string): BackupFile => {
  let held = { start: 0, bytes: new Uint8Array() }
  const read = async (offset: number, length: number) => {
    if (offset < held.start || offset + length > held.start + held.bytes.length) {
      const part = file.slice(offset, offset + Math.max(length, READ_AHEAD))
      held = { start: offset, bytes: new Uint8Array(await part.arrayBuffer()) }
    }
    return held.bytes.slice(offset - held.start, offset - held.start + length)
  }
  const failed = (cause: unknown) => new Failed({ code: "file", message: `Could not read ${name}: ${reasonOf(cause)}` })
  return {
    name,
    size: file.size,
    read: (offset, length) => Effect.tryPromise({ try: () => read(offset, length), catch: failed }),
  }
}

const HEADER = /^(blob|events|end) (\d{1,9}) ([0-9a-f]{64})\n/
const LONGEST_HEADER = 96
const LARGEST_FRAME = 256 * 1024 * 1024
export const frameOf = ({ kind, hash, bytes }: Frame): ReadonlyArray<Uint8Array> => [
  bytesOf(`${kind} ${bytes.length} ${hash}\n`),
  bytes,
]

/** The last frame fits in this many bytes. */
export const END_LENGTH = 256
const Totals = Schema.parseJson(Schema.Struct({ format: Schema.Number, events: Schema.Number, blobs: Schema.Number }))

/** What a backup says that it holds, from its last bytes. None if it is cut short. */
export const totalsAtEnd = (bytes: Uint8Array) =>
  Schema.decodeUnknownOption(Totals)(/end \d+ [0-9a-f]{64}\n(.*)$/.exec(textOf(bytes))?.[1])

export const invalidBackup = (file: BackupFile, fault: string) =>
  new Refused({ code: "invalid-backup", message: `${file.name} ${fault}. Nothing was restored.` })

/** Visits each frame, checked against its hash, with where its bytes start. The last is always `end`. */
export const scanFrames = <E, R>(
  label: string,
  file: BackupFile,
  visit: (frame: Frame, start: number) => Effect.Effect<void, E, R>,
) =>
  Effect.gen(function* () {
    const [sha256, progress] = yield* Effect.all([Sha256, Progress])
    const percentAt = (offset: number) => Math.floor((100 * offset) / file.size)
    const textAt = (offset: number) =>
      Effect.map(file.read(offset, Math.min(LONGEST_HEADER, file.size - offset)), (bytes) => textOf(bytes))
    const opening = yield* textAt(0)
    if (!opening.startsWith(SIGNATURE)) {
      const fault = opening.startsWith(SIGNATURE.replace("\n", "\r"))
        ? "had its line endings converted; copy it again as a binary file"
        : /^skillbook backup \d+\n/.test(opening)
          ? "was written by a newer Skillbook"
          : "is not a Skillbook backup"
      return yield* invalidBackup(file, fault)
    }
    const cutShort = invalidBackup(file, `is cut short: it stops at byte ${file.size}, before its end`)
    for (let offset = SIGNATURE.length; ; ) {
      const damaged = () => invalidBackup(file, `is damaged at byte ${offset}`)
      const [header, kind = "", size, hash = ""] = HEADER.exec(yield* textAt(offset)) ?? []
      if (!header) return yield* file.size - offset < LONGEST_HEADER ? cutShort : damaged()
      const end = offset + header.length + Number(size)
      if (end > file.size) return yield* cutShort
      if (Number(size) > LARGEST_FRAME) return yield* damaged()
      const bytes = yield* file.read(offset + header.length, Number(size))
      if (sha256.hex(bytes) !== hash) return yield* damaged()
      yield* visit({ kind, hash, bytes }, offset + header.length)
      if (percentAt(end) > percentAt(offset)) progress.report({ label, percent: percentAt(end) })
      if (kind === "end") return end === file.size ? undefined : yield* invalidBackup(file, "has more after its end")
      offset = end
    }
  })
