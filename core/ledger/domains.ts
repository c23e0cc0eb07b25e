import type * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { Digest } from "../kernel/digest.js"
import type { EventDefinition } from "./events/definition.js"
import type { Index, Table } from "./rows/table.js"

export interface Definitions {
  /** By type. */
  readonly events: ReadonlyMap<string, EventDefinition>
  /** By prefix. */
  readonly tables: ReadonlyMap<string, Table<unknown>>
}

/** All that the ledger knows of what it keeps. It is handed this, and imports no domain. */
export interface Domains {
  /** Rises when a row's shape or an existing event's projection changes. Rows of an older version are rebuilt. */
  readonly rowVersion: number
  readonly indexes: ReadonlyArray<Index<unknown>>
  /** The blobs that a file list names. */
  readonly filesIn: (list: Uint8Array) => ReadonlyArray<Digest>
  /** An Effect, so that a command that reads no event need not load them. */
  readonly definitions: Effect.Effect<Definitions>
}

const isEvent = (value: unknown): value is EventDefinition => Predicate.isTagged(value, "EventDefinition")
const isTable = (value: unknown): value is Table<unknown> => Predicate.isTagged(value, "Table")

/** The events and tables that these modules export. */
export const definitionsIn = (modules: ReadonlyArray<object>): Definitions => {
  const exported = modules.flatMap((module): ReadonlyArray<unknown> => Object.values(module))
  return {
    events: new Map(exported.filter(isEvent).map((event) => [event.type, event])),
    tables: new Map(exported.filter(isTable).map((table) => [table.prefix, table])),
  }
}
