import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import type { Following } from "../../core/ledger/follower.js"
import { machineFileIn, stateIn } from "./state.js"

const catchUp = Effect.fnUntraced(function* (home: string) {
  const [{ follow }, { agentFolders }] = yield* Effect.promise(() =>
    Promise.all([import("../../core/delivery/apply/follow.js"), import("./layer.js")]),
  )
  const { warnings, failures } = yield* Effect.provide(follow, agentFolders(home))
  for (const { message } of [...warnings, ...failures]) yield* Effect.logWarning(message)
})

/** Keeps agents' folders in step with the library. Until something is linked, it loads nothing. */
export const followerAt = (home: string): Following => ({
  follow: () =>
    Effect.suspend(() => (existsSync(machineFileIn(stateIn(home))) ? catchUp(home) : Effect.void)).pipe(
      Effect.catchAll(({ message }) => Effect.logWarning(message)),
    ),
})
