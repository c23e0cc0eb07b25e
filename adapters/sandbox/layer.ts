import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { Sandbox } from "../../core/runnable/call/sandbox.js"

/** The process sandbox, loaded at its first use: most commands run nothing. `home` is the library's folder. */
export const sandboxLayer = (home: string, env: NodeJS.ProcessEnv = process.env) =>
  Layer.scoped(
    Sandbox,
    Effect.gen(function* () {
      const scope = yield* Effect.scope
      const load = Effect.promise(() => import("./process-sandbox.js"))
      const once = yield* Effect.cached(Effect.flatMap(load, (module) => module.makeProcessSandbox(home, env)))
      const sandbox = Effect.uninterruptible(once)
      return {
        confinement: Effect.flatMap(sandbox, (port) => port.confinement),
        probe: (requirement) => Effect.flatMap(sandbox, (port) => port.probe(requirement)),
        forgetProbes: Effect.flatMap(sandbox, (port) => port.forgetProbes),
        checkSchema: (schema) => Effect.flatMap(sandbox, (port) => port.checkSchema(schema)),
        checkInput: (schema, input) => Effect.flatMap(sandbox, (port) => port.checkInput(schema, input)),
        // A call ends with its caller or with the layer, so that a host that is closing leaves none running.
        run: (job) =>
          Effect.acquireUseRelease(
            Effect.forkIn(Effect.interruptible(Effect.flatMap(sandbox, (port) => port.run(job))), scope),
            Fiber.join,
            Fiber.interrupt,
          ),
      }
    }),
  )
