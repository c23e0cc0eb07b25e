import type { InputOf, OperationName, OutputOf } from "../../../core/app/client.js"

export type Name = OperationName
export type Input<N extends Name> = InputOf<N>
export type Output<N extends Name> = OutputOf<N>

/** A `Client` as promises, local or HTTP. */
export interface Backend {
  readonly kind: "server" | "browser"
  /** Rejects with a `Refusal`. `token` stands in for the one that the user signed in with. */
  readonly call: <N extends Name>(name: N, input: Input<N>, token?: string) => Promise<Output<N>>
  /** Calls `listener` whenever anyone changes the library, for as long as the page lives. */
  readonly follow: (listener: () => void) => void
}
