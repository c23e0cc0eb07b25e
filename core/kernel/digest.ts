import * as Context from "effect/Context"
import * as Schema from "effect/Schema"
import { bytesOf } from "./text.js"

/** The address of a blob. Other hashes are bare hex, so a digest in an event always names stored content. */
export const Digest = Schema.String.pipe(Schema.pattern(/^sha256:[0-9a-f]{64}$/), Schema.brand("Digest"))
export type Digest = typeof Digest.Type

/** The address of a file list: a blob that names the blobs of a folder. */
export const FileListDigest = Digest.pipe(Schema.brand("FileListDigest"))
export type FileListDigest = typeof FileListDigest.Type

export const hexOf = (digest: Digest): string => digest.slice("sha256:".length)

export interface Hashing {
  /** Text is hashed as UTF-8. */
  readonly hex: (data: Uint8Array | string) => string
  readonly start: () => { readonly update: (data: Uint8Array | string) => void; readonly hex: () => string }
}

/** SHA-256. A service because Node's native one is many times faster than any portable one. */
export class Sha256 extends Context.Tag("skillbook/Sha256")<Sha256, Hashing>() {}

export interface Blob {
  readonly digest: Digest
  readonly bytes: Uint8Array
}

export const digestOf = (sha256: Hashing, data: Uint8Array | string): Digest =>
  Digest.make(`sha256:${sha256.hex(data)}`, { disableValidation: true })

export const blobOf = (sha256: Hashing, content: Uint8Array | string): Blob => {
  const bytes = typeof content === "string" ? bytesOf(content) : content
  return { digest: digestOf(sha256, bytes), bytes }
}
