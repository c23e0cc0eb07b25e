import * as Effect from "effect/Effect"
import { Store } from "../../core/ledger/store/port.js"

const using = (layer, use) => Effect.provide(Effect.flatMap(Store, use), layer)

/** Opens a store, uses it and closes it. */
export const withStore = (layer, use) => Effect.runPromise(using(layer, use))

/** The error with which opening or using a store fails. */
export const failureWith = (layer, use) => Effect.runPromise(Effect.flip(using(layer, use)))
