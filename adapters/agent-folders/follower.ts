import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import type { Warning } from "../../core/kernel/errors.js"
import type { Fact } from "../../core/ledger/events/definition.js"
import type { Following } from "../../core/ledger/follower.js"
import { machineFileIn, stateIn } from "./state-paths.js"

const writeFolders = Effect.fnUntraced(function* (home: string, facts: ReadonlyArray<Fact>) {
  const [{ finishWrites }, { warningsOf }, { pinsLeftBy }, { agentFolders }] = yield* Effect.promise(() =>
    Promise.all([
      import("../../core/delivery/apply/finish-writes.js"),
      import("../../core/delivery/apply/pending.js"),
      import("../../core/delivery/still-pinned.js"),
      import("./disk.js"),
    ]),
  )
  const work = Effect.zipWith(finishWrites("change"), pinsLeftBy(facts), (applied, pins) => [
    ...warningsOf(applied),
    ...pins,
  ])
  return yield* Effect.provide(work, agentFolders(home))
})

/** Writes agents' folders after each change. Until something is linked, it loads nothing. */
export const followerAt = (home: string, warn: (warning: Warning) => Effect.Effect<void>): Following => ({
  follow: (facts) =>
    Effect.suspend(() =>
      existsSync(machineFileIn(stateIn(home))) ? writeFolders(home, facts) : Effect.succeed([]),
    ).pipe(
      Effect.catchAll(({ code, message }) => Effect.succeed([{ code, message }])),
      Effect.flatMap((warnings: ReadonlyArray<Warning>) => Effect.forEach(warnings, warn, { discard: true })),
    ),
})
