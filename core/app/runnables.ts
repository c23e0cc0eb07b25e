import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { runnableOperations } from "../runnable/operations.js"
import type { Services } from "./services.js"
import { type Methods, serviceOf } from "./skillbook.js"

/** The operations on runnable skills as an Effect service. It is apart from `Skillbook`, as a page cannot have it. */
export class Runnables extends Context.Tag("skillbook/Runnables")<Runnables, Methods<typeof runnableOperations>>() {
  static readonly layer: Layer.Layer<Runnables, never, Services> = Layer.effect(
    Runnables,
    serviceOf(runnableOperations),
  )
}
