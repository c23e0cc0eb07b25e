import * as Effect from "effect/Effect"
import { isUnknown } from "../events/definition.js"
import { evolve } from "../rows/project.js"
import { CATALOG, type Catalog } from "../rows/rows.js"
import type { Write } from "../rows/table.js"
import { type Head, PAGE } from "../store/port.js"
import type { Taken } from "./snapshot.js"
import { eventsUpTo, type Reader } from "./stream-rows.js"

/** The rows that a host lays over the stored ones. */
export type Overlay = (stored: Catalog) => ReadonlyArray<Write>

export interface Cached {
  readonly head: Head | undefined
  readonly lastRebuild: string | undefined
  readonly stored: Catalog
  /** With the overlay. */
  readonly catalog: Catalog
}

/** The whole catalog in memory, once something has needed all of it. */
export class CatalogCache {
  latest: Cached | undefined

  constructor(
    private readonly reader: Reader,
    private readonly overlay: Overlay | undefined,
  ) {}

  keep({ heads, lastRebuild }: Taken, stored: Catalog): Cached {
    const catalog = this.overlay ? stored.after(this.overlay(stored)) : stored
    this.latest = { head: heads.get(CATALOG), lastRebuild, stored, catalog }
    return this.latest
  }

  /** Applies the events since `from`. Undefined if that would not give the snapshot's rows, or would take longer. */
  catchUp(from: Cached, snapshot: Taken): Effect.Effect<Cached | undefined> {
    const head = snapshot.heads.get(CATALOG)
    if (from.lastRebuild !== snapshot.lastRebuild || snapshot.stateOf(CATALOG) === "old")
      return Effect.succeed(undefined)
    if (from.head?.hash === head?.hash) return Effect.succeed(from)
    const behind = (head?.version ?? 0) - (from.head?.version ?? 0)
    if (!head || behind <= 0 || behind > PAGE) return Effect.succeed(undefined)
    return Effect.match(eventsUpTo(this.reader, head, from.head?.position ?? 0), {
      // The stored rows may be sound though an event is not.
      onFailure: () => undefined,
      onSuccess: (events) => {
        const follows = events.length === behind && events[0]?.previous === (from.head?.hash ?? null)
        return follows && !events.some(isUnknown) ? this.keep(snapshot, evolve(from.stored, events)) : undefined
      },
    })
  }
}
