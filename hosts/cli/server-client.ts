import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { httpClient } from "../../adapters/http-client/client.js"
import { type Client, findIn, isIn } from "../../core/app/client.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { Denied, Misused, remedy } from "../../core/kernel/errors.js"
import { parseSource } from "../../core/source/parse.js"
import { needsOwnStore } from "../node/store.js"
import { isLoopback } from "../server/same-site.js"

const misused = (message: string) => new Misused({ code: "usage", message })

/** Whether a source means something on this machine. A server would look for it among its own files. */
const isLocal = (source: string) => {
  const place = Either.getOrUndefined(parseSource(source))
  return existsSync(source) || place?.kind === "path" || (place?.kind === "git" && place.url.startsWith("file:"))
}

/** The fields that name something to read. `path` is otherwise a file inside a skill. */
const sourcesIn = (name: string, input: unknown) =>
  Predicate.isRecord(input) ? [input.source, name === "validate" && input.path].filter(Predicate.isString) : []

/** A client of the server at `location`, with the token in SKILLBOOK_TOKEN. */
export const serverClient = Effect.fnUntraced(function* (location: string) {
  const url = URL.parse(location)
  if (!url || url.username || url.password || url.search || url.hash) {
    return yield* misused(
      "Give the server's address alone, such as https://skills.example.com. The token goes in SKILLBOOK_TOKEN.",
    )
  }
  if (url.protocol === "http:" && !isLoopback(url.hostname)) {
    return yield* misused(`A token is not sent to ${url.origin}, as plain HTTP would expose it. Use https://.`)
  }
  const token = process.env.SKILLBOOK_TOKEN?.trim() ?? ""
  if (!/^[!-~]+$/.test(token)) {
    return yield* new Denied({
      code: "unauthenticated",
      message: `${token ? "SKILLBOOK_TOKEN holds more than a token" : "SKILLBOOK_TOKEN is not set"}. Set it to your token for ${url.origin}.`,
      remedies: [remedy("make one on the server", "createToken", { name: null })],
    })
  }

  const http = httpClient({ url, token, find: findIn<unknown>(servedOperations) })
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
