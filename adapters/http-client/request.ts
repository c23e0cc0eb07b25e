import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import {
  Denied,
  DeniedCode,
  ErrorData,
  Failed,
  Misused,
  NotFound,
  NotFoundCode,
  Refused,
  RefusedCode,
  reasonOf,
  type SkillbookError,
} from "../../core/kernel/errors.js"

export interface ServerAccess {
  /** Where the server is. `api/v1/` is added to its path. */
  readonly url: URL
  readonly token: string
}

/** One spelling for each server. */
export const addressOf = (url: URL) => url.origin + url.pathname.replace(/\/+$/, "")

/** No two classes share a code. */
export const errorOf = (data: ErrorData): SkillbookError => {
  const { code } = data
  if (code === "usage") return new Misused({ ...data, code })
  if (Schema.is(RefusedCode)(code)) return new Refused({ ...data, code })
  if (Schema.is(NotFoundCode)(code)) return new NotFound({ ...data, code })
  if (Schema.is(DeniedCode)(code)) return new Denied({ ...data, code })
  if (Schema.is(Failed.fields.code)(code)) return new Failed({ ...data, code })
  // A newer server may have codes that this build lacks. Its message still says what happened.
  return new Failed({ ...data, code: "internal", facts: { ...data.facts, code } })
}

const decodeFailure = Schema.decodeUnknownOption(
  Schema.Struct({ error: ErrorData, traceId: Schema.optional(Schema.String) }),
  { onExcessProperty: "preserve" },
)
const parseJson = Schema.decodeUnknownOption(Schema.parseJson())

export const unreachable = ({ origin }: URL, cause: unknown) =>
  new Failed({
    code: "network",
    message: `The server ${origin} does not answer: ${reasonOf((cause instanceof Error && cause.cause) || cause)}.`,
    facts: { origin },
  })

export const unexpected = ({ origin }: URL, { status, type }: Response) =>
  new Failed({
    code: "network",
    message:
      type === "opaqueredirect" || (status >= 300 && status < 400)
        ? `${origin} answered with a redirect, which is not followed with a token. Give the server's own address.`
        : `${origin} answered with status ${status}, but not as this version of Skillbook does. Check the address, and that no proxy is in the way.`,
    facts: { origin, status },
  })

/** Sends the token to that server alone: a redirect is an answer like any other. */
export const fetchFrom = ({ url, token }: ServerAccess, route: string, init: RequestInit) =>
  fetch(`${addressOf(url)}/api/v1/${route}`, {
    ...init,
    headers: {
      Authorization: `Bearer ${token}`,
      ...(typeof init.body === "string" && { "Content-Type": "application/json" }),
    },
    redirect: "manual",
  })

/** Asks a route for JSON: by POST if there is a body, else by GET. */
export const request = Effect.fnUntraced(function* <A, I>(
  server: ServerAccess,
  route: string,
  output: Schema.Schema<A, I>,
  json?: unknown,
) {
  const { response, body } = yield* Effect.tryPromise({
    try: async (signal) => {
      const sent = json === undefined ? {} : { method: "POST", body: JSON.stringify(json) }
      const response = await fetchFrom(server, route, { ...sent, signal })
      return { response, body: parseJson(await response.text()) }
    },
    catch: (cause) => unreachable(server.url, cause),
  })
  const decode = (json: unknown) =>
    Effect.mapError(ParseResult.decodeUnknown(output)(json), () => unexpected(server.url, response))
  if (response.ok && Option.isSome(body)) return yield* decode(body.value)

  const failure = Option.getOrUndefined(Option.flatMap(body, decodeFailure))
  if (!failure) return yield* unexpected(server.url, response)
  const error = errorOf(failure.error)
  // A runnable skill that fails has an error status on the wire, but its error is part of the result.
  if (failure.traceId === undefined) return yield* error
  return yield* decode({ ...failure, error: { ...failure.error, _tag: error._tag, code: error.code } })
})

export const WhoAmI = Schema.Struct({
  name: Schema.String,
  scopes: Schema.Array(Schema.String),
  atHome: Schema.optional(
    Schema.Boolean.annotations({ description: "Whether the operations on agents' folders are offered" }),
  ),
})

export const whoAmI = (server: ServerAccess) => request(server, "whoami", WhoAmI)
