import type { HttpBindings } from "@hono/node-server"
import type * as Effect from "effect/Effect"
import type { Signer } from "../../core/access/signer.js"
import type { Client } from "../../core/app/client.js"
import type { Services } from "../../core/app/services.js"
import type { Identity } from "../../core/kernel/caller.js"
import type { SkillbookError } from "../../core/kernel/errors.js"

export type ServerServices = Client | Services | Signer

/** Rejects with the SkillbookError itself, which the server turns into its answer. */
export type Run = <A>(work: Effect.Effect<A, SkillbookError, ServerServices>) => Promise<A>

export interface ServerEnv {
  Bindings: HttpBindings
  Variables: {
    requestId: string
    /** On a route that needs no token, someone who may do nothing. */
    caller: Identity
    /** Runs work as the caller. */
    run: Run
  }
}
