import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { NodeHttpOptions } from "../http/undici-transport.js"

export interface NodeSourceOptions extends NodeHttpOptions {
  /** Whether this machine's own files may be read. True unless set. */
  readonly localFiles?: boolean | undefined
  /** Held for as long as there is a `git` to end or its folder to remove, by a host that a signal would cut short. */
  readonly aroundGit?: Effect.Effect<unknown, never, Scope.Scope> | undefined
}
