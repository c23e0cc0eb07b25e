import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { concatBytes } from "../../core/files/archive/concat.js"
import { END_LENGTH, totalsAtEnd } from "../../core/history/backup/frames.js"
import { restoreBackup } from "../../core/history/maintenance.js"
import { Failed, remedy } from "../../core/kernel/errors.js"
import { Progress, Step } from "../../core/kernel/progress.js"
import { errorOf, type ServerAccess } from "./request.js"
import { Failure, openStream, readLines, readParts } from "./streams.js"

/** The answer to an upload is one of these on each line: progress, and then how it ended. */
export const RestoreLine = Schema.Union(
  Schema.Struct({ progress: Step }),
  Schema.Struct({ restored: restoreBackup.output }),
  Failure,
)

const ROUTE = "backup-file"

/** Hands a server's backup to `write`, part by part. It succeeds only if the file is whole. */
export const downloadBackup = <E>(server: ServerAccess, write: (bytes: Uint8Array) => Effect.Effect<void, E>) =>
  Effect.gen(function* () {
    const broken = new Failed({
      code: "network",
      message: "The backup broke off. Either the connection was lost, or the server's log says why.",
      remedies: [remedy("look for damage", "verify")],
    })
    const next = yield* readParts(yield* openStream(server, ROUTE, {}), broken)
    let end: Uint8Array = new Uint8Array()
    for (let bytes = yield* next; bytes; bytes = yield* next) {
      yield* write(bytes)
      end = concatBytes([end, bytes.subarray(-END_LENGTH)]).subarray(-END_LENGTH)
    }
    // A proxy may end a broken answer as if it were whole.
    return yield* Effect.orElseFail(totalsAtEnd(end), () => broken)
  }).pipe(Effect.scoped)

/** Fills a server's library from a file, which is never in memory whole. */
export const uploadBackup = Effect.fnUntraced(function* (server: ServerAccess, file: Blob) {
  const { report } = yield* Progress
  const broken = new Failed({
    code: "network",
    message: "The connection was lost during the restore. Restore the same file again to finish it.",
  })
  report({ label: "Sending the backup" })
  const next = yield* readLines(yield* openStream(server, ROUTE, { method: "PUT", body: file }), broken)
  for (let lines = yield* next; lines; lines = yield* next) {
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
