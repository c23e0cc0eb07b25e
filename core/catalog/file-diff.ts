import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { FileEntry } from "../files/file-list.js"
import type { Digest } from "../kernel/digest.js"
import { readContent } from "../ledger/library.js"

export const FileDiff = Schema.Struct({
  path: Schema.String,
  status: Schema.Literal("added", "removed", "changed"),
  /** A unified diff, or one line saying why there is none. */
  patch: Schema.String,
})
export type FileDiff = typeof FileDiff.Type

/** How two file lists differ. `unstored` holds content that is not in the library yet. */
export const diffFiles = Effect.fnUntraced(function* (
  before: ReadonlyArray<FileEntry>,
  after: ReadonlyArray<FileEntry>,
  unstored: ReadonlyMap<Digest, Uint8Array> = new Map(),
) {
  const byPath = (files: ReadonlyArray<FileEntry>) => new Map(files.map((file) => [file.path, file]))
  const [old, next] = [byPath(before), byPath(after)]
  const pairs = [...new Set([...old.keys(), ...next.keys()])]
    .sort()
    .map((path) => ({ path, a: old.get(path), b: next.get(path) }))
    .filter(({ a, b }) => a?.digest !== b?.digest || a?.executable !== b?.executable)
  const digests = pairs.flatMap(({ a, b }) => [a?.digest ?? [], b?.digest ?? []].flat())
  const stored = yield* readContent(digests.filter((digest) => !unstored.has(digest)))
  const blobs = new Map([...stored, ...unstored])
  // Loaded at first use, to keep the diff package out of the web app's first load.
  const { patchOf } = yield* Effect.promise(() => import("../files/patch.js"))
  return pairs.map(
    ({ path, a, b }): FileDiff => ({
      path,
      status: a ? (b ? "changed" : "removed") : "added",
      patch: patchOf(path, blobs, a, b),
    }),
  )
})
