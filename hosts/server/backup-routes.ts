import { createWriteStream, openAsBlob } from "node:fs"
import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { Readable } from "node:stream"
import { pipeline } from "node:stream/promises"
import * as Effect from "effect/Effect"
import { Hono } from "hono"
import { stream } from "hono/streaming"
import type { RestoreLine } from "../../adapters/http-client/backups.js"
import { concatBytes } from "../../core/files/archive/concat.js"
import { writeBackup } from "../../core/history/backup/backup.js"
import { backupIn } from "../../core/history/backup/frames.js"
import { readBackup } from "../../core/history/backup/restore-backup.js"
import { errorData, Failed, reasonOf } from "../../core/kernel/errors.js"
import { requireAccess } from "../../core/kernel/operation.js"
import { Progress, type Step } from "../../core/kernel/progress.js"
import type { ServerEnv } from "./env.js"

const onDisk = <A>(work: () => Promise<A>) =>
  Effect.tryPromise({
    try: work,
    catch: (cause) =>
      new Failed({ code: "file", message: `The server could not take the backup: ${reasonOf(cause)}.` }),
  })

/** A backup is read twice, to check it first, so it waits in a private folder until the scope closes. */
const receive = Effect.fnUntraced(function* (body: Readable) {
  const folder = yield* Effect.acquireRelease(
    onDisk(() => mkdtemp(join(tmpdir(), "skillbook-restore-"))),
    (folder) => Effect.promise(() => rm(folder, { recursive: true, force: true })),
  )
  const path = join(folder, "backup")
  yield* onDisk(() => pipeline(body, createWriteStream(path)))
  return backupIn(yield* onDisk(() => openAsBlob(path)), "The backup")
})

const gone = new Failed({ code: "network", message: "The client stopped reading the backup." })

/** Backups as plain bytes of any size, a few megabytes in memory at a time. */
export const backupRoutes = () =>
  new Hono<ServerEnv>()
    .basePath("/api/v1/backup-file")
    .use(async (c, next) => {
      await c.var.run(requireAccess("admin"))
      c.header("X-Accel-Buffering", "no")
      await next()
    })
    .get((c) => {
      c.header("Content-Type", "application/octet-stream")
      return stream(c, (body) => {
        const send = (chunks: ReadonlyArray<Uint8Array>) =>
          body.aborted ? gone : Effect.asVoid(Effect.promise(() => body.write(concatBytes(chunks))))
        // The status is sent by now, so only a broken connection can say that the file is not whole.
        const breakOff = ({ message }: { message: string }) =>
          Effect.zipRight(
            Effect.logError(message),
            Effect.sync(() => c.env.outgoing.destroy()),
          )
        return c.var.run(Effect.asVoid(Effect.catchAll(writeBackup(send), breakOff)))
      })
    })
    .put((c) => {
      c.header("Content-Type", "application/x-ndjson")
      return stream(c, async (body) => {
        const send = (line: typeof RestoreLine.Type) => body.writeln(JSON.stringify(line))
        const report = (progress: Step) => void send({ progress })
        const outcome = Effect.scoped(Effect.flatMap(receive(c.env.incoming), readBackup)).pipe(
          Effect.provideService(Progress, { report }),
          Effect.match({
            onSuccess: (restored) => ({ restored }),
            onFailure: (error) => ({ error: errorData(error) }),
          }),
        )
        await send(await c.var.run(outcome))
      })
    })
