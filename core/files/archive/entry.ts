import { Refused } from "../../kernel/errors.js"
import type { Limits } from "../tree/limits.js"

/** An archive being read. The readers are plain functions that throw `Refused`; `readArchive` makes that a failure. */
export interface Input {
  readonly name: string
  readonly bytes: Uint8Array
  readonly limits: Limits
}

/** An entry whose content has been verified and whose path has not. */
export type Entry = { readonly path: string } & (
  | { readonly kind: "file"; readonly size: number; readonly executable: boolean; readonly read: () => Uint8Array }
  /** A symlink's target is relative to its folder, a hard link's to the root of the archive. */
  | { readonly kind: "symlink" | "hardlink"; readonly target: string }
  | { readonly kind: "folder" | "special" }
)

export interface Listing {
  readonly entries: ReadonlyArray<Entry>
  readonly comment: string
}

export const damaged = ({ name }: Input, fault: string): Refused =>
  new Refused({ code: "invalid-archive", message: `${name} is damaged: ${fault}. Download or pack it again.` })

export const unsupported = ({ name }: Input, feature: string): Refused =>
  new Refused({ code: "invalid-archive", message: `${name} cannot be read: ${feature}. Pack it as a plain ZIP.` })

/** A path from an archive, fit for a message. */
export const quoted = (path: string): string => JSON.stringify(path.length > 200 ? `${path.slice(0, 200)}…` : path)

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true })

export const textOf = (bytes: Uint8Array): string => utf8.decode(bytes)

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
