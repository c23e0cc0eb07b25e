import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { onTestFinished } from "vitest"
import { memoryStore } from "../../adapters/memory/store.js"
import { nodeRegistry } from "../../adapters/registry/node-registry.js"
import { sandboxLayer } from "../../adapters/sandbox/layer.js"
import { nodeLayer } from "../../hosts/node/layer.js"
import { scratch } from "../../properties/support/scratch.js"
import { operations } from "../app/operations.js"
import { Caller } from "../kernel/caller.js"
import { perform } from "../kernel/operation.js"
import { Store } from "../ledger/store/port.js"
import { runnableOperations } from "./operations.js"
import { Registry } from "./package/registry.js"

export const packageFiles = (id: string, fields = {}, handle = "(input) => input") => ({
  "skills.manifest.json": JSON.stringify({ id, version: "1.0.0", entry: "index.js", ...fields }),
  "index.js": `exports.handle = ${handle}`,
})

/** A library in memory with a real sandbox and registry client. Each method gives its result or its error. */
export const openRuntime = (variables = {}, { notify = false, store = memoryStore() } = {}) => {
  const [home, env] = [scratch(), { ...process.env, ...variables }]
  const runtime = ManagedRuntime.make(
    Layer.mergeAll(
      nodeLayer({ host: "test", store }),
      sandboxLayer(home, env),
      Layer.succeed(Registry, nodeRegistry(home, { notify }, env)),
    ),
  )
  onTestFinished(() => runtime.dispose())
  const methodsFor = (scopes?: string[]) =>
    Object.fromEntries(
      Object.entries({ ...operations, ...runnableOperations }).map(([name, op]) => [
        name,
        (input = {}) =>
          perform(op, input).pipe(
            Effect.provideService(Caller, { actor: { who: "tester", host: "test" }, scopes }),
            Effect.either,
            Effect.map(Either.merge),
            runtime.runPromise,
          ),
      ]),
    )
  const methods = methodsFor()
  const put = (...args: Parameters<typeof packageFiles>) =>
    methods.add({ source: scratch(packageFiles(...args)), onConflict: "overwrite" })
  return {
    ...methods,
    home,
    put,
    withScopes: methodsFor,
    ready: async (...args: Parameters<typeof packageFiles>) => {
      await put(...args)
      return methods.trust({ id: args[0] })
    },
    stored: () => runtime.runPromise(Effect.flatMap(Store, (it) => it.events({ limit: 1000 }))),
  }
}
