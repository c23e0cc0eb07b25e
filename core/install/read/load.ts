import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { maxJsonBytes } from "../../catalog/plugin/read/json-file.js"
import { type Limits, tooManyBytes, tooManyFiles } from "../../files/tree/limits.js"
import type { LoadedFile, ReadCode, TreeFile } from "../../files/tree/tree.js"
import type { Refused } from "../../kernel/errors.js"
import { relativeTo } from "../discover/listing.js"

/** Reads files for one plugin or skill, and refuses before reading once their sum would pass its limits. */
export const loaderFor = (subject: string, limits: Omit<Limits, "archiveBytes">) => {
  const taken = { files: 0, bytes: 0 }
  return Effect.fnUntraced(function* (files: ReadonlyArray<TreeFile>, folder: string) {
    taken.files += files.length
    if (taken.files > limits.files) return yield* tooManyFiles(subject, limits.files)
    if (files.reduce((sum, { size }) => sum + size, taken.bytes) > limits.unpackedBytes)
      return yield* tooManyBytes(subject, limits.unpackedBytes)
    const loaded: Array<LoadedFile> = []
    for (const file of files) {
      const bytes = yield* file.read
      taken.bytes += bytes.length
      if (taken.bytes > limits.unpackedBytes) return yield* tooManyBytes(subject, limits.unpackedBytes)
      loaded.push({ path: relativeTo(folder, file.path), executable: file.executable, bytes })
    }
    return loaded
  })
}
export type Loader = ReturnType<typeof loaderFor>

export type JsonRefusal = Refused<ReadCode | "invalid-plugin">

/** Reads a JSON file with `parse`. A file that is wrong is a result; a source that cannot be read is a failure. */
export const loadJson = <A>(
  file: TreeFile,
  parse: (bytes: Uint8Array, path: string) => Either.Either<A, JsonRefusal>,
) =>
  file.size > maxJsonBytes
    ? Effect.succeed<Either.Either<A, JsonRefusal>>(Either.left(tooManyBytes(file.path, maxJsonBytes)))
    : file.read.pipe(
        Effect.map((bytes) => parse(bytes, file.path)),
        Effect.catchTag("Refused", (error) => Effect.succeed<Either.Either<A, JsonRefusal>>(Either.left(error))),
      )
