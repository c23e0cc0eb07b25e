import { isIPv6 } from "node:net"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { jwtSigner } from "../../adapters/jwt/signer.js"
import type { Signer } from "../../core/access/signer.js"
import { Client, findIn, localClient } from "../../core/app/client.js"
import { servedOperations } from "../../core/app/served-operations.js"
import type { Services } from "../../core/app/services.js"
import { currentCatalog } from "../../core/ledger/library.js"
import { makeApp } from "./app.js"
import { listen } from "./listen.js"
import type { ServerOptions } from "./options.js"

const urlOf = (host: string, port: number) => {
  if (host === "0.0.0.0" || host === "::") return `http://127.0.0.1:${port}`
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`
}

/** Serves until the scope closes. Gives the address on this machine. */
export const serve = Effect.fnUntraced(function* (options: ServerOptions) {
  const streams = yield* Scope.fork(yield* Effect.scope, ExecutionStrategy.sequential)
  const app = yield* makeApp(options).pipe(
    Scope.extend(streams),
    Effect.provideServiceEffect(Client, localClient(findIn<Services | Signer>(servedOperations))),
    Effect.provide(jwtSigner),
  )
  // With the catalog in memory, a request saves a trip to the store. If it cannot be read, the requests say why.
  yield* Effect.ignore(currentCatalog)
  const url = urlOf(options.host, yield* listen(app.fetch, options.host, options.port))
  // Finalizers run last to first. Streams never end by themselves, so they are ended before the wait for requests.
  yield* Effect.addFinalizer(() => Effect.zipRight(Effect.logInfo("stopping"), Scope.close(streams, Exit.void)))
  yield* Effect.annotateLogs(Effect.logInfo("listening"), { url, shared: options.shared })
  return url
})
