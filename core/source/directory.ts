// The public directory that `skills find` searches: GET /api/search?q=WORDS&limit=N.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Http, isOk, jsonBody, statusError } from "./http.js"

export const PUBLIC_DIRECTORY = "https://skills.sh"

const Answer = Schema.Struct({
  skills: Schema.Array(
    Schema.Struct({
      id: Schema.String,
      name: Schema.String,
      source: Schema.optional(Schema.NullOr(Schema.String)),
      installs: Schema.optional(Schema.NullOr(Schema.Number)),
    }),
  ),
})

/** Only `owner/repo` or a site: a stranger's entry must not become a path or an option in the user's command. */
const addressOf = (source: string) => {
  const repository = /^[a-z0-9][\w-]*\/(?!\.)[\w.-]+(?=\/|$)/i.exec(source)?.[0]
  return repository ?? (/^[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+$/i.test(source) ? `https://${source}` : undefined)
}

/** The most installed first. */
export const searchDirectory = Effect.fnUntraced(function* (directory: string, query: string, limit: number) {
  const url = `${directory.replace(/\/+$/, "")}/api/search?q=${encodeURIComponent(query.toWellFormed())}&limit=${limit}`
  const response = yield* (yield* Http).get(url, { limit: 1024 * 1024, accept: "application/json" })
  if (!isOk(response)) return yield* statusError(url, response)
  return (yield* jsonBody(Answer, response)).skills
    .flatMap(({ id, name, source, installs }) => {
      const address = addressOf(source || id)
      return address ? [{ name, source: address, installs: installs ?? 0 }] : []
    })
    .sort((a, b) => b.installs - a.installs)
    .slice(0, limit)
})
