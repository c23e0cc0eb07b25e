import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { Failed } from "../../kernel/errors.js"
import { VersionConflict } from "./port.js"

const ATTEMPTS = 60
const LONGEST_PAUSE_MS = 200

const busy = new Failed({
  code: "busy",
  message: `Other writers changed the library first, ${ATTEMPTS} times in a row. Nothing was changed; try again.`,
})

const isConflict = (error: unknown): error is VersionConflict => error instanceof VersionConflict

/** Tries again after a version conflict and after nothing else. Random pauses keep rivals from meeting twice. */
export const retryConflicts = <A, E, R>(
  attempt: Effect.Effect<A, E | VersionConflict, R>,
  tried = 1,
): Effect.Effect<A, E | Failed, R> =>
  Effect.catchAll(attempt, (error): Effect.Effect<A, E | Failed, R> => {
    if (!isConflict(error)) return Effect.fail(error)
    if (tried === ATTEMPTS) return busy
    return Random.nextIntBetween(0, Math.min(2 ** (tried - 1), LONGEST_PAUSE_MS)).pipe(
      Effect.flatMap((pause) => (pause === 0 ? Effect.void : Effect.sleep(pause))),
      Effect.flatMap(() => retryConflicts(attempt, tried + 1)),
    )
  })
