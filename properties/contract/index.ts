import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Store } from "../../core/ledger/store/port.js"
import { commitRules } from "./commits.js"
import { contentRules } from "./content.js"

export interface ContractCase {
  readonly name: string
  /** Rejects if the store breaks the rule. The layer is built twice, and must open the same empty library both times. */
  readonly run: (store: Layer.Layer<Store, unknown>) => Promise<void>
}

/** What every store must do, as cases that any test runner, or none, can run. */
export const storeContract: ReadonlyArray<ContractCase> = [...commitRules, ...contentRules].map(({ name, check }) => ({
  name,
  run: (layer) => {
    const open = Effect.map(Layer.build(layer), Context.get(Store))
    return Effect.all([open, open]).pipe(
      Effect.flatMap(([store, twin]) => check(store, twin)),
      Effect.scoped,
      Effect.runPromise,
    )
  },
}))
