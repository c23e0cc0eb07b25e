import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readFiles } from "../catalog/content.js"
import { packFiles } from "../files/file-list.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { type FileListDigest, Sha256 } from "../kernel/digest.js"
import { readBlobs } from "../ledger/library.js"
import { loadFolders, type ReadSnapshot, type SnapshotFiles } from "./snapshot/from-files.js"
import { foldersOf } from "./snapshot/to-files.js"

export interface Opened extends ReadSnapshot {
  readonly files: SnapshotFiles
}

/** The files of any version that a merge meets: in one of these commits, in the library, or made by the merge. */
export const contentOf = Effect.fnUntraced(function* (commits: ReadonlyArray<Opened>) {
  const sha256 = yield* Sha256
  const inMemory = new Map<FileListDigest, ReadonlyArray<LoadedFile>>()

  /** Starting git is slow, so many are read at once where they are known beforehand. */
  const load = Effect.fnUntraced(function* (digests: ReadonlySet<FileListDigest>) {
    for (const { snapshot, files, loaded } of digests.size > 0 ? commits : []) {
      const wanted = [...foldersOf(snapshot)].filter(([, digest]) => digests.has(digest) && !inMemory.has(digest))
      const unread = wanted.flatMap(([folder]) => (loaded.has(folder) ? [] : [folder]))
      const read = yield* loadFolders(files, unread)
      for (const [folder, digest] of wanted) {
        const found = loaded.get(folder) ?? read.get(folder)
        if (found && Either.isRight(found)) inMemory.set(digest, found.right)
      }
    }
  })

  return {
    load,
    read: Effect.fnUntraced(function* (digest: FileListDigest, what: string) {
      if (!inMemory.has(digest) && (yield* readBlobs([digest])).size === 0) yield* load(new Set([digest]))
      return inMemory.get(digest) ?? (yield* readFiles(digest, what))
    }),
    add: (files: ReadonlyArray<LoadedFile>) => {
      const { digest } = packFiles(sha256, files)
      inMemory.set(digest, files)
      return digest
    },
  }
})

export type Content = Effect.Effect.Success<ReturnType<typeof contentOf>>
