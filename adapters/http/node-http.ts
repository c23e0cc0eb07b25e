import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import { Http } from "../../core/source/http.js"
import type { NodeHttpOptions } from "./undici-transport.js"

/** HTTP that honours the proxy variables. Nothing is loaded until the first request. */
export const nodeHttp = (options: NodeHttpOptions = {}): Layer.Layer<Http> =>
  Layer.scoped(
    Http,
    Effect.gen(function* () {
      const scope = yield* Effect.scope
      const connect = Effect.gen(function* () {
        const { fetchHttp } = yield* Effect.promise(() => import("./fetch-http.js"))
        const { undiciTransport } = yield* Effect.promise(() => import("./undici-transport.js"))
        return fetchHttp(yield* Scope.extend(undiciTransport(options), scope))
      })
      // An interrupted first request must not be what every later one is given.
      const client = yield* Effect.cached(connect)
      return { get: (url, request) => Effect.flatMap(Effect.uninterruptible(client), (http) => http.get(url, request)) }
    }),
  )
