// What one computer remembers about its agent folders, outside any library.
import * as Schema from "effect/Schema"
import { Digest } from "../kernel/digest.js"
import { Action, Swap } from "./events.js"
import { Kind } from "./tables.js"

const WrittenFile = Schema.Struct({
  path: Schema.String,
  digest: Schema.String,
  executable: Schema.optional(Schema.Boolean),
  /** For a SKILL.md that was given another name, and so is not stored itself: the file list it was made from. */
  source: Schema.optional(Schema.String),
})

const Content = Schema.Struct({ files: Schema.Array(WrittenFile), links: Schema.Array(Schema.String) })

/** What was last written at one path in the user's folders. */
export const Written = Schema.Struct({
  /** See `subjectKey`. */
  subject: Schema.String,
  root: Schema.String,
  path: Schema.String,
  ...Content.fields,
  /** What an unfinished write may have put there since. */
  incoming: Schema.optional(Content),
})
export type Written = typeof Written.Type

/** A change, by its last event in the catalog. A copy of the library made before the change does not have it. */
export const ChangeRef = Schema.Struct({ version: Schema.Number, hash: Schema.String })
export type ChangeRef = typeof ChangeRef.Type

/** Saved just before a change commits, so that its writes are not forgotten if the process dies. */
export const ChangeNote = Schema.Struct({ ...ChangeRef.fields, events: Schema.Number })
export type ChangeNote = typeof ChangeNote.Type

const common = { change: ChangeRef, swaps: Schema.Array(Swap) }

const PinWrite = Schema.Struct({
  ...common,
  project: Schema.String,
  kind: Kind,
  name: Schema.String,
  action: Action,
  /** The lock entries that it may replace, and the one that it leaves. */
  lock: Schema.Struct({ from: Schema.Array(Schema.NullOr(Digest)), to: Schema.NullOr(Digest) }),
})
export type PinWrite = typeof PinWrite.Type

const LinkWrite = Schema.Struct({
  ...common,
  subject: Schema.String,
  /** The folders that it was linked to before the change. */
  folders: Schema.Array(Schema.String),
  /** What the change purged, which may be deleted although the library no longer holds it. */
  erased: Schema.Array(Digest),
})
export type LinkWrite = typeof LinkWrite.Type

/** The work that a change leaves for one pin, or for one subject in the user's folders. */
export const Write = Schema.Union(PinWrite, LinkWrite)
export type Write = typeof Write.Type

/** The state file of the first release. */
export const Receipt = Schema.Struct({
  position: Schema.Number,
  unfinished: Schema.Array(Schema.Number),
  written: Schema.Array(Schema.Struct({ ...Written.fields, stamp: Schema.optional(Schema.String) })),
})
export type Receipt = typeof Receipt.Type

export interface StateUpdate {
  readonly put?: ReadonlyArray<Written>
  /** By absolute path. */
  readonly remove?: ReadonlyArray<string>
  /** Replaces the list of pending writes. */
  readonly pending?: ReadonlyArray<Write>
  /** Marks the receipt as read, until its file changes. */
  readonly receiptImported?: boolean
}
