import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { httpClient } from "../../../adapters/http-client/client.js"
import type { ServerAccess } from "../../../adapters/http-client/request.js"
import { findIn, isIn, type OperationName } from "../../../core/app/client.js"
import { servedOperations } from "../../../core/app/served-operations.js"
import type { SkillbookError } from "../../../core/kernel/errors.js"
import { Progress } from "../../../core/kernel/progress.js"
import type { Backend } from "./backend.js"
import { followServer } from "./server-changes.js"
import { refuseToken, token } from "./session.js"

const send = async <A>(request: (server: ServerAccess) => Effect.Effect<A, SkillbookError>, otherToken?: string) => {
  const sent = otherToken ?? token.peek() ?? ""
  const answer = await Effect.runPromise(Effect.either(request({ url: new URL(".", location.href), token: sent })))
  if (Either.isRight(answer)) return answer.right
  if (answer.left.code === "unauthenticated") refuseToken(sent, answer.left)
  throw answer.left
}

/** The Schemas for agents' folders come with much code, which only their screens need. */
const find = (name: OperationName) =>
  isIn(servedOperations, name)
    ? findIn<unknown>(servedOperations)(name)
    : Effect.flatMap(
        Effect.promise(() => import("../../../core/app/home-operations.js")),
        ({ homeOperations }) => findIn<unknown>(homeOperations)(name),
      )

/** The library behind `skillbook serve`, which served this page. */
export const serverBackend = (): Backend => ({
  kind: "server",
  follow: followServer,
  call: (name, input, other) => send((server) => httpClient({ ...server, find }).call(name, input), other),
  backups: async () => {
    const { downloadBackup, uploadBackup } = await import("../../../adapters/http-client/backups.js")
    return {
      save: (write) => send((server) => downloadBackup(server, (bytes) => Effect.sync(() => write(bytes)))),
      restore: (file, report) =>
        send((server) => Effect.provideService(uploadBackup(server, file), Progress, { report })),
    }
  },
})
