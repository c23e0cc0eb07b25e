import { withoutCrlf } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { digestOf, type Hashing } from "../../kernel/digest.js"
import type { HashedFile } from "./files.js"

export type Fingerprint = (file: LoadedFile) => HashedFile

const fingerprint = (hash: (bytes: Uint8Array) => string): Fingerprint => {
  // The same bytes go to several agents.
  const known = new WeakMap<Uint8Array, string>()
  return ({ path, executable, bytes }) => {
    const digest = known.get(bytes) ?? hash(bytes)
    known.set(bytes, digest)
    return { path, digest, executable }
  }
}

export const exactly = (sha256: Hashing): Fingerprint => fingerprint((bytes) => digestOf(sha256, bytes))

/** As a lock names files: unmoved by git's line-ending conversion. Such a digest need not name a stored blob. */
export const portably = (sha256: Hashing): Fingerprint => fingerprint((bytes) => digestOf(sha256, withoutCrlf(bytes)))
