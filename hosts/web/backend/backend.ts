import type { InputOf, OperationName, OutputOf } from "../../../core/app/client.js"
import type { Step } from "../../../core/kernel/progress.js"

export type Name = OperationName
export type Input<N extends Name> = InputOf<N>
export type Output<N extends Name> = OutputOf<N>

/** Backups of any size. Each call rejects with a `Refusal`. */
export interface Backups {
  /** Hands over the file part by part. */
  readonly save: (write: (bytes: Uint8Array) => void) => Promise<unknown>
  readonly restore: (file: File, report: (step: Step) => void) => Promise<unknown>
  /** Only for a browser's library. Given a backup, it erases nothing unless that could be restored. */
  readonly erase?: (next?: { file: File; report: (step: Step) => void }) => Promise<unknown>
}

/** A `Client` as promises, local or HTTP. */
export interface Backend {
  readonly kind: "server" | "browser"
  /** Rejects with a `Refusal`. `token` stands in for the one that the user signed in with. */
  readonly call: <N extends Name>(name: N, input: Input<N>, token?: string) => Promise<Output<N>>
  /** Calls `listener` whenever anyone changes the library, for as long as the page lives. */
  readonly follow: (listener: () => void) => void
  /** Loads the code for backups. */
  readonly backups: () => Promise<Backups>
}
