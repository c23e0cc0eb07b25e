import type { accessOperations } from "../../../core/access/operations.js"
import type { Operations } from "../../../core/app/operations.js"
import type { runnableOperations } from "../../../core/runnable/operations.js"

/** What only a server does: it runs skills and issues tokens. */
export type ServerOperations = typeof runnableOperations & typeof accessOperations
type All = Operations & ServerOperations

export type Name = keyof All
export type Input<N extends Name> = All[N]["input"]["Type"]
export type Output<N extends Name> = All[N]["output"]["Type"]

/** A library, wherever it is. Its types come from the operations' own Schemas. */
export interface Backend {
  readonly kind: "server" | "browser"
  /** Rejects with a `Refusal`. `token` stands in for the one that the user signed in with. */
  readonly call: <N extends Name>(name: N, input: Input<N>, token?: string) => Promise<Output<N>>
  /** Calls `listener` whenever anyone changes the library, for as long as the page lives. */
  readonly follow: (listener: () => void) => void
}
