import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { nodeSha256 } from "../../adapters/sha256/node.js"
import type { Sha256 } from "../../core/kernel/digest.js"
import { noProgress, Progress } from "../../core/kernel/progress.js"
import { type SourceRequest, Sources } from "../../core/source/sources.js"
import { textsOf, unsafeOf } from "./trees.js"

/** Opens sources through a layer. `open` gives what was read, `fail` the error that was expected instead. */
export const opener = (layer: Layer.Layer<Sources, never, Sha256>) => {
  const attempt = (request: string | SourceRequest) =>
    Sources.pipe(
      Effect.flatMap((sources) => sources.open(typeof request === "string" ? { typed: request } : request)),
      Effect.map((source) => ({ ...source, texts: textsOf(source.tree), unsafe: unsafeOf(source.tree) })),
      Effect.scoped,
      Effect.provideService(Progress, noProgress),
      Effect.provide(Layer.provide(layer, nodeSha256)),
    )
  return {
    open: (request: string | SourceRequest) => Effect.runPromise(attempt(request)),
    fail: (request: string | SourceRequest) => Effect.runPromise(Effect.flip(attempt(request))),
  }
}
