import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type { ReadCode } from "../files/tree/tree.js"
import { Sha256 } from "../kernel/digest.js"
import { type Denied, Failed, NotFound, Refused } from "../kernel/errors.js"
import type { Progress } from "../kernel/progress.js"
import { textOf } from "../kernel/text.js"
import { publicUrl } from "./address.js"

export interface HttpOptions {
  /** The download is refused as soon as it passes this many bytes. */
  readonly limit: number
  readonly accept?: string | undefined
  /** A bearer token, and the only origins that it is sent to, redirects included. */
  readonly bearer?: { readonly token: string; readonly origins: ReadonlyArray<string> } | undefined
}

export interface HttpResponse {
  /** Where the redirects ended. May hold a signature, so show it only through `publicUrl`. */
  readonly url: string
  readonly status: number
  readonly header: (name: string) => string | null
  /** Empty unless the request succeeded. */
  readonly bytes: Uint8Array
}

/** GET over HTTP. An answer of any status is a success; only not getting one is an error. */
export class Http extends Context.Tag("skillbook/Http")<
  Http,
  {
    readonly get: (
      url: string,
      options: HttpOptions,
    ) => Effect.Effect<HttpResponse, Failed | Refused<ReadCode> | Denied<"unauthenticated" | "forbidden">, Progress>
  }
>() {}

export const isOk = ({ status }: HttpResponse): boolean => status >= 200 && status < 300

export const isRateLimited = ({ status, header }: HttpResponse): boolean =>
  status === 429 ||
  (status === 403 &&
    (header("retry-after") !== null ||
      (header("x-ratelimit-reset") !== null && (header("x-ratelimit-remaining") ?? "0") === "0")))

/** When a rate limit ends, in words that follow "Try again". */
export const retryTime = ({ header }: HttpResponse): string => {
  const [wait, reset] = [header("retry-after") ?? "", header("x-ratelimit-reset") ?? ""]
  if (/^\d{1,7}$/.test(wait)) return `in ${wait} seconds`
  return /^\d{1,11}$/.test(reset) ? `after it resets at ${new Date(Number(reset) * 1000).toISOString()}` : "later"
}

/** What a failing status means for the user. */
export const statusError = (url: string, response: HttpResponse): NotFound<"not-found"> | Failed => {
  const { status } = response
  const facts = { url: publicUrl(url), status }
  const answer = `${facts.url} answered ${status}`
  if (status === 404 || status === 410) {
    return new NotFound({ code: "not-found", message: `${answer}, not found. Check the address.`, facts })
  }
  if (isRateLimited(response)) {
    const message = `${answer}: its rate limit is reached. Try again ${retryTime(response)}.`
    return new Failed({ code: "rate-limited", message, facts })
  }
  const advice = status === 401 || status === 403 ? "It needs credentials, or refused those given." : "Try again later."
  return new Failed({ code: "network", message: `${answer}. ${advice}`, facts })
}

/** The body at a URL, or the reason why there is none. */
export const download = Effect.fn("download")(function* (url: string, limit: number) {
  const http = yield* Http
  const response = yield* http.get(url, { limit })
  return isOk(response) ? response.bytes : yield* statusError(url, response)
})

/** Refuses a download that is not what an index or a marketplace promised, with or without `sha256:` before it. */
export const checkHash = Effect.fn("checkHash")(function* (url: string, bytes: Uint8Array, promised?: string) {
  if (promised === undefined) return
  const found = (yield* Sha256).hex(bytes)
  if (found === promised.toLowerCase().replace(/^sha256:/, "")) return
  const message = `${publicUrl(url)} has the digest sha256:${found}, not the promised ${promised}. Try again, or tell its publisher.`
  return yield* new Refused({ code: "digest-mismatch", message })
})

export const jsonBody = <A, I>(
  schema: Schema.Schema<A, I>,
  response: HttpResponse,
): Effect.Effect<A, Refused<"invalid-source">> =>
  Schema.decodeUnknown(Schema.parseJson(schema))(textOf(response.bytes)).pipe(
    Effect.mapError((error) => {
      const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
      const fault = `${issue?.path.join(".") || "the JSON"}: ${issue?.message.slice(0, 200)}`
      const message = `${publicUrl(response.url)} did not give the expected answer (${fault}). Check the address.`
      return new Refused({ code: "invalid-source", message })
    }),
  )
