import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { serverAccess } from "../../adapters/filesystem/logins.js"
import { httpClient } from "../../adapters/http-client/client.js"
import { type Client, findIn, isIn } from "../../core/app/client.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { Misused } from "../../core/kernel/errors.js"
import { parseSource } from "../../core/source/parse.js"
import { skillbookHome } from "../node/home.js"
import { needsOwnStore } from "../node/store.js"

/** Whether a source means something on this machine. A server would look for it among its own files. */
export const isLocal = (source: string) => {
  const place = Either.getOrUndefined(parseSource(source))
  return existsSync(source) || place?.kind === "path" || (place?.kind === "git" && place.url.startsWith("file:"))
}

/** Removing a source reads nothing, and may name a path of the server's. */
const localSourceIn = (name: string, input: unknown) =>
  name !== "sourceRemove" && Predicate.isRecord(input) && Predicate.isString(input.source) && isLocal(input.source)
    ? input.source
    : undefined

/** A client of the server at `location`. It fails at once if there is no token to send there. */
export const serverClient = Effect.fnUntraced(function* (location: string) {
  const find = findIn<unknown>(servedOperations)
  const access = serverAccess(skillbookHome(), location)
  yield* access
  const client: Client["Type"] = {
    call: (name, input) => {
      if (!isIn(servedOperations, name)) return needsOwnStore(location)
      const local = localSourceIn(name, input)
      if (local === undefined)
        return Effect.flatMap(access, (server) => httpClient({ ...server, find }).call(name, input))
      const message = `${local} is a path on this machine, which the server cannot read. Give a URL or owner/repo.`
      return new Misused({ code: "usage", message })
    },
  }
  return client
})
