import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { serverAccess } from "../../adapters/filesystem/logins.js"
import { type Change, followChanges } from "../../adapters/http-client/changes.js"
import { skillbookHome } from "../node/home.js"

/** Jittered, so that a server that restarts does not meet all its agents at once. */
const RECONNECTING = Schedule.jittered(Schedule.spaced("2 seconds"))
/** An agent does not wait longer than this for a server that may be away. */
const FIRST_ANSWER = "2 seconds"

/** Calls `announce` when a server's catalog changes, also if that was while it was out of reach, until the scope closes. */
export const onServerListsChanged = (location: string) =>
  Effect.fnUntraced(function* (announce: () => void) {
    const tried = yield* Effect.makeLatch()
    let seen: number | undefined
    const hear = ({ position, catalog = position }: Change) =>
      Effect.suspend(() => {
        if (catalog !== seen) announce()
        seen = catalog
        return tried.open
      })
    // After a break the client may hold an error in place of a list, so the first event is announced in any case.
    const lost = Effect.suspend(() => {
      seen = undefined
      return tried.open
    })
    yield* serverAccess(skillbookHome(), location).pipe(
      Effect.flatMap((server) => followChanges(server, hear)),
      Effect.tapError(() => lost),
      Effect.retry(RECONNECTING),
      Effect.interruptible,
      Effect.forkScoped,
    )
    yield* Effect.timeoutOption(tried.await, FIRST_ANSWER)
  })
