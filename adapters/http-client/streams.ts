import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { ErrorData, type Failed } from "../../core/kernel/errors.js"
import { errorOf, fetchFrom, type ServerAccess, unexpected, unreachable } from "./request.js"

export const Failure = Schema.Struct({ error: ErrorData })

/** Asks a route whose answer is read as it comes. */
export const openStream = Effect.fnUntraced(function* (server: ServerAccess, route: string, init: RequestInit) {
  const { url } = server
  const attempt = <A>(work: (signal: AbortSignal) => Promise<A>) =>
    Effect.tryPromise({ try: work, catch: (cause) => unreachable(url, cause) })
  const response = yield* attempt((signal) => fetchFrom(server, route, { ...init, signal }))
  if (response.ok && response.body) return response.body
  const failure = Schema.decodeOption(Schema.parseJson(Failure))(yield* attempt(() => response.text()))
  return yield* Option.isSome(failure) ? errorOf(failure.value.error) : unexpected(url, response)
})

/** Gives the next part of a stream each time it runs, and nothing at the end. */
export const readParts = <A>(stream: ReadableStream<A>, broken: Failed) =>
  Effect.acquireRelease(
    Effect.sync(() => stream.getReader()),
    (reader) => Effect.ignore(Effect.tryPromise(() => reader.cancel())),
  ).pipe(
    Effect.map((reader) => Effect.tryPromise({ try: async () => (await reader.read()).value, catch: () => broken })),
  )

/** The same for text, giving the lines that each part completes. */
export const readLines = (stream: NonNullable<Response["body"]>, broken: Failed) =>
  Effect.map(readParts(stream.pipeThrough(new TextDecoderStream()), broken), (next) => {
    let rest = ""
    return Effect.map(next, (text) => {
      if (text === undefined) return undefined
      const lines = (rest + text).split("\n")
      rest = lines.pop() ?? ""
      return lines
    })
  })
