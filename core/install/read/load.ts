import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { maxJsonBytes } from "../../catalog/plugin/read/json-file.js"
import { overLimits, tooManyBytes, unitLimits } from "../../files/tree/limits.js"
import { type LoadedFile, type TreeFile, unsafeAdvice } from "../../files/tree/tree.js"
import { Refused } from "../../kernel/errors.js"
import { type Listing, relativeTo } from "../discover/listing.js"

/** Reads files for one plugin or skill, and refuses before reading once their sum would pass its limits. */
export const loaderFor = (subject: string) => {
  const taken: Array<TreeFile> = []
  let unpacked = 0
  return Effect.fnUntraced(function* (files: ReadonlyArray<TreeFile>, folder: string) {
    if (files.length === 0) return []
    const over = overLimits(subject, taken.concat(files))
    if (over) return yield* over
    const loaded: Array<LoadedFile> = []
    for (const file of files) {
      const bytes = yield* file.read
      taken.push(file)
      unpacked += bytes.length
      if (unpacked > unitLimits.unpackedBytes) return yield* tooManyBytes(subject, unitLimits.unpackedBytes)
      loaded.push({ path: relativeTo(folder, file.path), executable: file.executable, bytes })
    }
    return loaded
  })
}
export type Loader = ReturnType<typeof loaderFor>

export const refuseUnsafe = (listing: Listing, folder: string): Either.Either<void, Refused> => {
  const [entry] = listing.unsafeUnder(folder)
  if (!entry) return Either.void
  const message = `${entry.path} ${entry.reason}. ${unsafeAdvice(entry.reason)}`
  return Either.left(new Refused({ code: "unsafe-path", message }))
}

/** Reads a JSON file with `parse`. A file that is wrong is a result; a source that cannot be read is a failure. */
export const loadJson = <A>(file: TreeFile, parse: (bytes: Uint8Array, path: string) => Either.Either<A, Refused>) =>
  file.size > maxJsonBytes
    ? Effect.succeed<Either.Either<A, Refused>>(Either.left(tooManyBytes(file.path, maxJsonBytes)))
    : Effect.map(file.read, (bytes) => parse(bytes, file.path))
