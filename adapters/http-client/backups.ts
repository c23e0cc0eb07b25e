import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { restoreBackup } from "../../core/history/maintenance.js"
import { ErrorData, Failed, remedy } from "../../core/kernel/errors.js"
import { Progress, Step } from "../../core/kernel/progress.js"
import { errorOf, fetchFrom, type ServerAccess, unexpected, unreachable } from "./request.js"

const Failure = Schema.Struct({ error: ErrorData })

/** The answer to an upload is one of these on each line: progress, and then how it ended. */
export const RestoreLine = Schema.Union(
  Schema.Struct({ progress: Step }),
  Schema.Struct({ restored: restoreBackup.output }),
  Failure,
)

const request = Effect.fnUntraced(function* (server: ServerAccess, init: RequestInit) {
  const { url } = server
  const attempt = <A>(work: () => Promise<A>) =>
    Effect.tryPromise({ try: work, catch: (cause) => unreachable(url, cause) })
  const response = yield* attempt(() => fetchFrom(server, "backup-file", init))
  if (response.ok && response.body) return response.body
  const failure = Schema.decodeOption(Schema.parseJson(Failure))(yield* attempt(() => response.text()))
  return yield* Option.isSome(failure) ? errorOf(failure.value.error) : unexpected(url, response)
})

/** Gives the next part of a stream each time it runs, and nothing at the end. */
const partsOf = <A>(stream: ReadableStream<A>, broken: Failed) =>
  Effect.acquireRelease(
    Effect.sync(() => stream.getReader()),
    (reader) => Effect.ignore(Effect.tryPromise(() => reader.cancel())),
  ).pipe(
    Effect.map((reader) => Effect.tryPromise({ try: async () => (await reader.read()).value, catch: () => broken })),
  )

/** Hands a server's backup to `write`, part by part. It succeeds only if the file is whole. */
export const downloadBackup = <E>(server: ServerAccess, write: (bytes: Uint8Array) => Effect.Effect<void, E>) =>
  Effect.gen(function* () {
    const broken = new Failed({
      code: "network",
      message: "The backup broke off. Either the connection was lost, or the server's log says why.",
      remedies: [remedy("look for damage", "verify")],
    })
    const next = yield* partsOf(yield* request(server, {}), broken)
    for (let bytes = yield* next; bytes; bytes = yield* next) yield* write(bytes)
  }).pipe(Effect.scoped)

/** Fills a server's library from a file, which is never in memory whole. */
export const uploadBackup = Effect.fnUntraced(function* (server: ServerAccess, file: Blob) {
  const { report } = yield* Progress
  const broken = new Failed({
    code: "network",
    message: "The connection was lost during the restore. Restore the same file again to finish it.",
  })
  report({ label: "Sending the backup" })
  const answer = yield* request(server, { method: "PUT", body: file })
  const next = yield* partsOf(answer.pipeThrough(new TextDecoderStream()), broken)
  let rest = ""
  for (let text = yield* next; text !== undefined; text = yield* next) {
    const lines = (rest + text).split("\n")
    rest = lines.pop() ?? ""
    for (const line of lines.flatMap((json) =>
      Option.toArray(Schema.decodeOption(Schema.parseJson(RestoreLine))(json)),
    )) {
      if ("restored" in line) return line.restored
      if ("error" in line) return yield* errorOf(line.error)
      report(line.progress)
    }
  }
  return yield* broken
}, Effect.scoped)
