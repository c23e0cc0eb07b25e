import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type { Client, OperationName } from "../../core/app/client.js"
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
import { type AnyOperation, validateInput } from "../../core/kernel/operation.js"

export interface HttpOptions {
  /** Where the server is. `api/v1/` is added to its path. */
  readonly url: URL
  readonly token: string
  /** Gives an operation's Schemas, which it may load at their first use. */
  readonly find: (name: OperationName) => Effect.Effect<Pick<AnyOperation<never>, "input" | "output">, SkillbookError>
}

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

export const routeOf = (url: URL, name: string) => `${url.origin}${url.pathname.replace(/\/$/, "")}/api/v1/${name}`

/** Calls a server's operations. Results and errors come back as a local client gives them. */
export const httpClient = ({ url, token, find }: HttpOptions): Client["Type"] => {
  const post = (name: OperationName, json: unknown) =>
    Effect.tryPromise({
      try: async (signal) => {
        const response = await fetch(routeOf(url, name), {
          method: "POST",
          headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
          body: JSON.stringify(json),
          redirect: "manual",
          signal,
        })
        return { response, body: parseJson(await response.text()) }
      },
      catch: (cause) => unreachable(url, cause),
    })

  return {
    call: Effect.fnUntraced(function* (name, input) {
      const operation = yield* find(name)
      const valid = yield* validateInput(operation.input, input)
      const { response, body } = yield* post(name, yield* Effect.orDie(ParseResult.encode(operation.input)(valid)))
      const decode = (json: unknown) =>
        Effect.mapError(ParseResult.decodeUnknown(operation.output)(json), () => unexpected(url, response))
      if (response.ok && Option.isSome(body)) return yield* decode(body.value)

      const failure = Option.getOrUndefined(Option.flatMap(body, decodeFailure))
      if (!failure) return yield* unexpected(url, response)
      const error = errorOf(failure.error)
      // A runnable skill that fails has an error status on the wire, but its error is part of the result.
      if (failure.traceId === undefined) return yield* error
      return yield* decode({ ...failure, error: { ...failure.error, _tag: error._tag, code: error.code } })
    }),
  }
}
