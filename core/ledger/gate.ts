import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Caller } from "../kernel/caller.js"
import type { Blob, Sha256 } from "../kernel/digest.js"
import type { Failed, Refused } from "../kernel/errors.js"
import type { Fact } from "./events/definition.js"
import type { Library } from "./library.js"
import type { Write } from "./rows/table.js"

/** A change to the catalog that has yet to commit. */
export interface ProposedChange {
  readonly facts: ReadonlyArray<Fact>
  readonly blobs: ReadonlyArray<Blob>
  /** In place of facts that are too many to hold: what they do to the rows. */
  readonly writes?: ReadonlyArray<Write>
}

/** What commits in place of a change that has to wait, and what its caller is told. */
export interface Held extends ProposedChange {
  readonly answer: Refused<"proposed">
}

export interface Checking {
  readonly check: (change: ProposedChange) => Effect.Effect<void, Refused<"policy"> | Failed, Library | Sha256>
  /** Asked only at a commit, once `check` has passed. */
  readonly hold?: (
    change: ProposedChange,
  ) => Effect.Effect<Held | undefined, Refused<"policy"> | Failed, Library | Sha256 | Caller>
}

export const openGate: Checking = { check: () => Effect.void }

/** May refuse a change to the catalog, or hold it back. It runs before each commit, and in previews. */
export class Gate extends Context.Tag("skillbook/Gate")<Gate, Checking>() {}

export const passGate = (change: ProposedChange) => Effect.flatMap(Gate, (gate) => gate.check(change))

/** For a change that is about to commit. Gives what to commit instead, if it has to wait. */
export const admit = (change: ProposedChange) =>
  Effect.flatMap(Gate, ({ check, hold }) => Effect.zipRight(check(change), hold?.(change) ?? Effect.succeed(undefined)))
