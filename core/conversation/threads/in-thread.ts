import * as Effect from "effect/Effect"
import { change, type Decision } from "../../ledger/change.js"
import { readView } from "../../ledger/library.js"
import type { View } from "../../ledger/read/view.js"
import type { Selection } from "../../ledger/rows/selection.js"
import type { Thread } from "./decide.js"
import { streamOf } from "./stream.js"
import { loadedIn } from "./tables.js"

export const threadAt = (view: View, stream: string, id: string): Thread => ({
  id,
  version: view.heads.get(stream)?.version ?? 0,
  rows: view.rowsOf(stream),
})

/**
 * A change to one of the caller's threads. It commits against the catalog's version too, so it cannot race a toggle.
 * Without a selection it reads the whole catalog.
 */
export const changeThread = <A, E, R>(
  id: string,
  decide: (thread: Thread, view: View) => Effect.Effect<Decision<A>, E, R>,
  catalog?: Selection,
) =>
  Effect.flatMap(streamOf(id), (stream) =>
    change((view) => decide(threadAt(view, stream, id), view), { stream, catalog, ranges: [loadedIn(stream)] }),
  )

export interface Serving<A> {
  readonly result: A
  /** The events and blobs that record it in a thread. */
  readonly record: (thread: string) => Omit<Decision<A>, "result">
}

/** Serves something from the catalog, and records it if there is a thread. */
export const serve = <A, E, R>(
  thread: string | undefined,
  from: (view: View) => Effect.Effect<Serving<A>, E, R>,
  catalog?: Selection,
) =>
  Effect.gen(function* () {
    if (thread === undefined) return (yield* from(yield* readView({ catalog }))).result
    const decide = (_: Thread, view: View) =>
      Effect.map(from(view), ({ result, record }) => ({ result, ...record(thread) }))
    return yield* changeThread(thread, decide, catalog)
  })
