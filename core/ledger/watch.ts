import * as Effect from "effect/Effect"
import { CATALOG } from "./rows/rows.js"
import { Store, type StorePort } from "./store/port.js"

const INTERVAL_MS = 200

export interface Standing {
  /** How many events the library holds. */
  readonly position: number
  /** How many of them are the catalog's. */
  readonly catalog: number
}

export interface Movement {
  /** How many events the library now holds. */
  readonly position: number
  /** False when only threads and calls moved. */
  readonly catalogChanged: boolean
}

export const standingOf = (store: StorePort) =>
  Effect.map(
    store.read([CATALOG], []),
    ({ position, heads }): Standing => ({ position, catalog: heads.get(CATALOG)?.version ?? 0 }),
  )

/**
 * Calls `notify` soon after any process commits, until the scope closes.
 * It polls one row, which works alike on every store and cannot lose a notice across a reconnection.
 */
export const watch = <R>(notify: (movement: Movement, standing: Standing) => Effect.Effect<void, never, R>) =>
  Effect.gen(function* () {
    const look = standingOf(yield* Store)
    let seen = yield* look
    const poll = Effect.gen(function* () {
      yield* Effect.sleep(INTERVAL_MS)
      const before = seen
      seen = yield* Effect.orElseSucceed(look, () => before)
      if (seen.position === before.position) return
      yield* notify({ position: seen.position, catalogChanged: seen.catalog !== before.catalog }, seen)
    })
    yield* Effect.forkScoped(Effect.interruptible(Effect.forever(poll)))
  })
