import * as Context from "effect/Context"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"
import type { Blob, Digest } from "../../kernel/digest.js"
import type { Failed } from "../../kernel/errors.js"

/** An event as a store is handed it. `payload` is opaque text that must come back unchanged. */
export interface SealedEvent {
  readonly stream: string
  /** Counts the events of the stream, from 1. */
  readonly version: number
  readonly type: string
  readonly change: string
  readonly payload: string
  readonly hash: string
}

export interface StoredEvent extends SealedEvent {
  /** Counts the events of the library, from 1 and without gaps, in the order of their commits. */
  readonly position: number
}

/** Where a stream ends: the version, hash and position of its last event. */
export interface Head {
  readonly stream: string
  readonly version: number
  readonly hash: string
  readonly position: number
}

export interface Row {
  readonly stream: string
  readonly key: string
  readonly value: string
}

export interface Snapshot {
  /** The highest `format` ever committed; undefined in an empty store. */
  readonly format: number | undefined
  /** How many events the library holds. */
  readonly position: number
  /** The heads of those requested streams that have events. */
  readonly heads: ReadonlyMap<string, Head>
  /** Range by range as requested, each in key order. */
  readonly rows: ReadonlyArray<Row>
}

/** The rows of a stream whose keys start with `prefix`. */
export interface Range {
  readonly stream: string
  readonly prefix: string
  /** In a read: only the row whose key is `prefix` is wanted. A store may still give the others. */
  readonly exact?: boolean | undefined
}

/**
 * The stream of the ledger's indexes. It has rows and no events. A store that several builds may share keeps it apart
 * and leaves it out of `rows`, because a build of format 1 would report its rows as damage.
 */
export const INDEXES = "indexes"

export interface Commit {
  /** A commit with events whose id was committed before changes nothing, and answers as it did then. */
  readonly id: string
  readonly format: number
  /** How many events each stream must hold. Names every stream written to, and any the decision relied on. */
  readonly expected: ReadonlyMap<string, number>
  /** In order; the last of each stream becomes its head. May be empty, as when rows are rebuilt. */
  readonly events: ReadonlyArray<SealedEvent>
  /** A blob that is stored already is left as it is. */
  readonly blobs: ReadonlyArray<Blob>
  /** Applied in this order: `clear`, `remove`, `put`. No row is named twice in `remove` and `put`. */
  readonly clear: ReadonlyArray<Range>
  readonly remove: ReadonlyArray<Omit<Row, "value">>
  readonly put: ReadonlyArray<Row>
  /** Blobs to erase. No copy of their bytes stays in the store's own files. */
  readonly erase: ReadonlyArray<Digest>
}

/** The most events that the ledger asks for at once. */
export const PAGE = 2000

export interface EventQuery {
  readonly stream?: string | undefined
  readonly types?: ReadonlyArray<string> | undefined
  /** Exclusive bounds on the position. */
  readonly after?: number | undefined
  readonly before?: number | undefined
  readonly newestFirst?: boolean | undefined
  readonly limit: number
}

/** A page starts after the given cursor, or at the beginning. */
export interface Page<Cursor> {
  readonly after?: Cursor | undefined
  readonly limit: number
}

export class VersionConflict extends Data.TaggedError("VersionConflict")<{ readonly stream: string }> {}

/**
 * Where a library is kept. It takes data, never callbacks, and knows nothing of skills.
 * Stream names, keys and ids are printable ASCII and sort by their bytes.
 */
export interface StorePort {
  /** Heads and rows, all as of one moment. */
  readonly read: (streams: ReadonlyArray<string>, ranges: ReadonlyArray<Range>) => Effect.Effect<Snapshot, Failed>
  /** All or nothing, and durable once it answers. Gives the library's position after the commit. */
  readonly commit: (commit: Commit) => Effect.Effect<number, VersionConflict | Failed>
  /** By position. */
  readonly events: (query: EventQuery) => Effect.Effect<ReadonlyArray<StoredEvent>, Failed>
  /** By stream, then version. */
  readonly eventsByStream: (
    page: Page<Pick<StoredEvent, "stream" | "version">>,
  ) => Effect.Effect<ReadonlyArray<StoredEvent>, Failed>
  /** By stream, then key. */
  readonly rows: (page: Page<Omit<Row, "value">>) => Effect.Effect<ReadonlyArray<Row>, Failed>
  /** By stream, of the streams whose names start with `prefix`. */
  readonly heads: (page: Page<string> & { readonly prefix: string }) => Effect.Effect<ReadonlyArray<Head>, Failed>
  /** Those of the given blobs that the store holds. */
  readonly blobs: (digests: ReadonlyArray<Digest>) => Effect.Effect<ReadonlyMap<Digest, Uint8Array>, Failed>
  /** By digest. */
  readonly blobSizes: (
    page: Page<Digest>,
  ) => Effect.Effect<ReadonlyArray<{ readonly digest: Digest; readonly size: number }>, Failed>
  /** What is wrong with the store's own structures, such as an index that `verify` does not read through. */
  readonly selfCheck?: Effect.Effect<ReadonlyArray<string>, Failed>
}

export class Store extends Context.Tag("skillbook/Store")<Store, StorePort>() {}
