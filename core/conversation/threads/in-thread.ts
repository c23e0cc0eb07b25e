import * as Effect from "effect/Effect"
import { change, type Decision } from "../../ledger/change.js"
import { currentCatalog } from "../../ledger/library.js"
import type { View } from "../../ledger/read/view.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Thread } from "./decide.js"
import { streamOf } from "./stream.js"
import { loadedIn } from "./tables.js"

export const threadAt = (view: View, stream: string, id: string): Thread => ({
  id,
  version: view.heads.get(stream)?.version ?? 0,
  rows: view.rowsOf(stream),
})

/** A change to one of the caller's threads. It commits against the catalog's version too, so it cannot race a toggle. */
export const changeThread = <A, E, R>(
  id: string,
  decide: (thread: Thread, catalog: Catalog) => Effect.Effect<Decision<A>, E, R>,
) =>
  Effect.flatMap(streamOf(id), (stream) =>
    change((view) => decide(threadAt(view, stream, id), view.catalog), { stream, ranges: [loadedIn(stream)] }),
  )

export interface Serving<A> {
  readonly result: A
  /** How a thread remembers it. */
  readonly record: (thread: string) => Omit<Decision<A>, "result">
}

/** Serves something from the catalog, and records it if there is a thread. */
export const serve = <A, E, R>(
  thread: string | undefined,
  from: (catalog: Catalog) => Effect.Effect<Serving<A>, E, R>,
) =>
  Effect.gen(function* () {
    if (thread === undefined) return (yield* from(yield* currentCatalog)).result
    return yield* changeThread(thread, (_, catalog) =>
      Effect.map(from(catalog), ({ result, record }) => ({ result, ...record(thread) })),
    )
  })
