import * as Effect from "effect/Effect"
import { serverAccess } from "../../adapters/filesystem/logins.js"
import { httpClient } from "../../adapters/http-client/client.js"
import { type Client, findIn, isIn } from "../../core/app/client.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { skillbookHome } from "../node/home.js"
import { needsOwnStore } from "../node/store.js"

/** A client of the server at `location`. It fails at once if there is no token to send there. */
export const serverClient = Effect.fnUntraced(function* (location: string) {
  const find = findIn<unknown>(servedOperations)
  const access = serverAccess(skillbookHome(), location)
  yield* access
  const client: Client["Type"] = {
    call: (name, input) =>
      isIn(servedOperations, name)
        ? Effect.flatMap(access, (server) => httpClient({ ...server, find }).call(name, input))
        : needsOwnStore(location),
  }
  return client
})
