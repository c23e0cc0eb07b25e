import { createReadStream } from "node:fs"
import * as Effect from "effect/Effect"
import { skillLimits, tooManyBytes } from "../../core/files/tree/limits.js"
import { Failed, Refused, reasonOf } from "../../core/kernel/errors.js"
import { validTextOf } from "../../core/kernel/text.js"

const nameOf = (path: string) => (path === "-" ? "standard input" : path)

/** The bytes of a file, or of standard input for `-`. Either may be a pipe that never ends. */
export const readBytes = Effect.fnUntraced(function* (path: string, limit: number) {
  const bytes = yield* Effect.tryPromise({
    try: async () => {
      const chunks: Array<Buffer> = []
      let size = 0
      for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
        size += chunk.length
        if (size > limit) return undefined
        chunks.push(chunk)
      }
      return Buffer.concat(chunks)
    },
    catch: (cause) => new Failed({ code: "file", message: `Cannot read ${nameOf(path)}: ${reasonOf(cause)}` }),
  })
  return bytes ?? (yield* tooManyBytes(nameOf(path), limit))
})

/** Keeps a byte order mark, so that the text can be saved as the same bytes. */
export const decodeText = (path: string, bytes: Uint8Array) =>
  Effect.mapError(
    Effect.fromNullable(validTextOf(bytes, { keepBom: true })),
    () => new Refused({ code: "invalid-input", message: `${nameOf(path)} is not UTF-8 text. Save it as UTF-8.` }),
  )

/** For text that is stored as a file, byte for byte. */
export const readExactText = (path: string) =>
  Effect.flatMap(readBytes(path, skillLimits.unpackedBytes), (bytes) => decodeText(path, bytes))

/** For text that is used as a value, of which a byte order mark is no part. */
export const readText = (path: string) => Effect.map(readExactText(path), (text) => text.replace(/^\uFEFF/, ""))
