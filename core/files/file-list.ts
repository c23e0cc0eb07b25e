import * as Schema from "effect/Schema"
import { type Blob, blobOf, Digest, FileListDigest, type Hashing } from "../kernel/digest.js"
import { textOf } from "../kernel/text.js"
import { byPath } from "./tree/path.js"
import type { LoadedFile } from "./tree/tree.js"

export const FileEntry = Schema.Struct({
  path: Schema.String,
  size: Schema.Number,
  digest: Digest,
  executable: Schema.Boolean,
})
export type FileEntry = typeof FileEntry.Type

/** A folder as one blob. Its digest stands for every path, byte and execute bit in the folder. */
export const fileListBlob = (
  sha256: Hashing,
  files: ReadonlyArray<FileEntry>,
): Blob & { readonly digest: FileListDigest } => {
  const entries = files
    .toSorted(byPath)
    .map(({ path, size, digest, executable }) => ({ path, size, digest, executable }))
  const { digest, bytes } = blobOf(sha256, JSON.stringify(entries))
  return { digest: FileListDigest.make(digest, { disableValidation: true }), bytes }
}

export const parseFileList = (bytes: Uint8Array): ReadonlyArray<FileEntry> => JSON.parse(textOf(bytes))

export interface PackedFiles {
  /** Names the file list. */
  readonly digest: FileListDigest
  readonly files: ReadonlyArray<FileEntry>
  /** The files and their list. */
  readonly blobs: ReadonlyArray<Blob>
}

export const packFiles = (sha256: Hashing, loaded: ReadonlyArray<LoadedFile>): PackedFiles => {
  const blobs: Array<Blob> = []
  const files = loaded.toSorted(byPath).map(({ path, bytes, executable }) => {
    const blob = blobOf(sha256, bytes)
    blobs.push(blob)
    return { path, size: bytes.length, digest: blob.digest, executable }
  })
  const list = fileListBlob(sha256, files)
  return { digest: list.digest, files, blobs: [...blobs, list] }
}
