import { Refused } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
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

export const damaged = ({ name }: Input, fault: string) =>
  new Refused({ code: "invalid-archive", message: `${name} is damaged: ${fault}. Download or pack it again.` })

export const unsupported = ({ name }: Input, feature: string) =>
  new Refused({ code: "invalid-archive", message: `${name} cannot be read: ${feature}. Pack it as a plain ZIP.` })

/** A path from an archive, fit for a message. */
export const quoted = (path: string): string => JSON.stringify(path.length > 200 ? `${path.slice(0, 200)}…` : path)

/** A name or a header's field, in which a byte order mark is a character like any other. */
export const fieldText = (bytes: Uint8Array): string => textOf(bytes, { keepBom: true })

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
