import * as Effect from "effect/Effect"
import { followerAt } from "../../../adapters/agent-folders/follower.js"
import type { Warning } from "../../../core/kernel/errors.js"
import { Follower } from "../../../core/ledger/follower.js"
import { skillbookHome } from "../../node/home.js"

/** Puts what a change means for agents' folders among its result's warnings, so that --json has it too. */
export const withFolderWarnings = <A extends object, E, R>(
  work: Effect.Effect<A & { readonly warnings?: ReadonlyArray<Warning> }, E, R>,
) =>
  Effect.suspend(() => {
    const warnings: Array<Warning> = []
    const follower = followerAt(skillbookHome(), (warning) => Effect.sync(() => void warnings.push(warning)))
    return Effect.map(Effect.provideService(work, Follower, follower), (result) => ({
      ...result,
      warnings: [...(result.warnings ?? []), ...warnings],
    }))
  })
