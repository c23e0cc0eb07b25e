import * as Effect from "effect/Effect"
import { agentFolders } from "../../../adapters/agent-folders/disk.js"
import { listSessions } from "../../../adapters/dev-session/state.js"
import { skillbookHome } from "../../node/home.js"

/** A command on folders never sees a dev copy, so its answer is not what agents see just now. */
const mentionDev = Effect.gen(function* () {
  const sessions = listSessions(skillbookHome())
  if (sessions.length === 0) return
  const { readServed } = yield* Effect.promise(() => import("../../../adapters/dev-session/served.js"))
  for (const { source } of readServed(sessions))
    yield* Effect.logWarning(
      `dev is serving ${source} to agents. This command saw their folders as they will be when it ends.`,
    )
})

export const onDisk = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  Effect.provide(Effect.zipLeft(work, mentionDev), agentFolders(skillbookHome()))
