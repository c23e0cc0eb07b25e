import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Runtime from "effect/Runtime"
import { nodeSources } from "../../adapters/filesystem/node-sources.js"
import { nodeRegistry } from "../../adapters/registry/node-registry.js"
import { Caller, type Identity, may } from "../../core/kernel/caller.js"
import { Registry } from "../../core/runnable/package/registry.js"
import type { Run, ServerServices } from "./env.js"
import type { ServerOptions } from "./options.js"

/** Whether a caller is the library's own user, with every right, on a server that nobody else can reach. */
export const isAtHome = (caller: Identity, { shared }: ServerOptions): boolean =>
  caller.owner === undefined && may(caller, "admin") && !shared

/**
 * Makes the function that runs work for a caller. The server's own services reach only the files and addresses that
 * it was told to allow. Its user, when alone with it, reaches what the command line would.
 */
export const runner = Effect.fnUntraced(function* (options: ServerOptions) {
  const guarded = yield* Effect.runtime<ServerServices>()
  const everywhere = Context.add(yield* Layer.build(nodeSources()), Registry, nodeRegistry(options.home))
  const unguarded = Runtime.updateContext(guarded, Context.merge(everywhere))

  return (caller: Identity): Run => {
    const atHome = isAtHome(caller, options)
    return async (work) => {
      const exit = await Runtime.runPromiseExit(atHome ? unguarded : guarded)(
        Effect.provideService(work, Caller, caller),
      )
      if (Exit.isSuccess(exit)) return exit.value
      const cause = Cause.originalError(Cause.squash(exit.cause))
      throw cause instanceof Error ? cause : new Error(Cause.pretty(exit.cause))
    }
  }
})
