import * as Effect from "effect/Effect"
import type { DiskRefusal } from "../../core/delivery/port.js"
import { Failed, Refused, reasonOf } from "../../core/kernel/errors.js"

export const codeOf = (cause: unknown): unknown => (cause instanceof Error && "code" in cause ? cause.code : undefined)

const isRefusal = (cause: unknown): cause is DiskRefusal => cause instanceof Refused

/** File calls are synchronous here: for thousands of small files that is several times faster than the thread pool. */
export const attempt = <A>(doing: string, work: () => A): Effect.Effect<A, DiskRefusal | Failed> =>
  Effect.try({
    try: work,
    catch: (cause) =>
      isRefusal(cause) ? cause : new Failed({ code: "file", message: `Could not ${doing}: ${reasonOf(cause)}` }),
  })

/** Undefined where the path, or a folder on the way to it, does not exist. */
export const unlessAbsent = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch (cause) {
    if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") return undefined
    throw cause
  }
}
