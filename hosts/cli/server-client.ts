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

const misused = (message: string) => new Misused({ code: "usage", message })

/** Whether a source means something on this machine. A server would look for it among its own files. */
const isLocal = (source: string) => {
  const place = Either.getOrUndefined(parseSource(source))
  return existsSync(source) || place?.kind === "path" || (place?.kind === "git" && place.url.startsWith("file:"))
}

/** The fields that name something to read. `path` is otherwise a file inside a skill. */
const sourcesIn = (name: string, input: unknown) =>
  Predicate.isRecord(input) ? [input.source, name === "validate" && input.path].filter(Predicate.isString) : []

/** A client of the server at `location`. */
export const serverClient = Effect.fnUntraced(function* (location: string) {
  const find = findIn<unknown>(servedOperations)
  const http: Client["Type"] = {
    call: (name, input) =>
      Effect.flatMap(serverAccess(skillbookHome(), location), (server) =>
        httpClient({ ...server, find }).call(name, input),
      ),
  }
  yield* serverAccess(skillbookHome(), location)
  const client: Client["Type"] = {
    call: (name, input) => {
      if (!isIn(servedOperations, name)) return needsOwnStore()
      const local = sourcesIn(name, input).find(isLocal)
      if (local === undefined) return http.call(name, input)
      return misused(
        `${local} is a path on this machine, which the server cannot read. Give a URL or owner/repo, or pass a SKILL.md or an archive to "skillbook add -" on standard input.`,
      )
    },
  }
  return client
})
