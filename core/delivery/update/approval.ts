import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Conflict, Resolution } from "../../files/merge.js"
import type { Declined } from "../../install/questions.js"
import type { Failed, Refused } from "../../kernel/errors.js"
import type { Update } from "./report.js"

export interface Proposal extends Update {
  readonly conflicts: ReadonlyArray<Conflict>
  /** Why it cannot be taken, whatever the answer. */
  readonly obstacle?: string | undefined
}

/** The proposals to take, each with how its conflicts are settled. */
export type Answers = ReadonlyMap<Proposal, Resolution | undefined>

/**
 * Asks which updates to take, while what was fetched is at hand. `unanswered` is the refusal if nobody is there.
 * Settling a conflict in the library can cause one in an edited folder, so it may be asked again.
 */
export class Approval extends Context.Tag("skillbook/Approval")<
  Approval,
  {
    readonly review: <E extends Refused>(
      proposals: ReadonlyArray<Proposal>,
      unanswered: E,
    ) => Effect.Effect<Answers, E | Declined | Refused<"invalid-input" | "merge-conflict" | "too-large"> | Failed>
  }
>() {}

/** For a host with nobody to ask. */
export const noApproval: Approval["Type"] = { review: (_, unanswered) => Effect.fail(unanswered) }
