import * as Effect from "effect/Effect"
import type { Hashing } from "../../kernel/digest.js"
import { type Failed, Refused } from "../../kernel/errors.js"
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

const HEADER = /^(blob|events|end) (\d{1,9}) ([0-9a-f]{64})\n/
const LONGEST_HEADER = 96
const LARGEST_FRAME = 256 * 1024 * 1024
export const frameOf = ({ kind, hash, bytes }: Frame): ReadonlyArray<Uint8Array> => [
  bytesOf(`${kind} ${bytes.length} ${hash}\n`),
  bytes,
]

export const invalidBackup = (file: BackupFile, fault: string) =>
  new Refused({ code: "invalid-backup", message: `${file.name} ${fault}. Nothing was restored.` })

/** Visits each frame, checked against its hash, with where its bytes start. The last is always `end`. */
export const scanFrames = <E, R>(
  sha256: Hashing,
  file: BackupFile,
  visit: (frame: Frame, start: number) => Effect.Effect<void, E, R>,
) =>
  Effect.gen(function* () {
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
      if (kind === "end") return end === file.size ? undefined : yield* invalidBackup(file, "has more after its end")
      offset = end
    }
  })
