import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { OnConflict } from "../catalog/skill/admit.js"
import type { ScriptConsent } from "../catalog/skill/skill.js"
import type { Finding } from "../inspect/finding.js"
import type { Failed, Refused } from "../kernel/errors.js"

/** A skill, or a plugin outside its skills, with the paths of its scripts. */
export interface Carrier {
  readonly name: string
  readonly scripts: ReadonlyArray<string>
}

/** A plugin with a line for each command, server and subagent that it would give to agents. */
export interface Wired {
  readonly name: string
  readonly lines: ReadonlyArray<string>
}

export interface Choice {
  readonly kind: "skill" | "plugin" | "remote"
  readonly name: string
  readonly description: string | undefined
  /** The plugin that a skill is in. */
  readonly plugin?: string | undefined
}

/** The person was asked, and cancelled. */
export type Declined = Refused<"needs-confirmation">

/** Each question comes with the refusal that stands if it goes unanswered. */
export interface Asking {
  readonly pick: <A extends Choice, E extends Refused>(
    choices: Effect.Effect<ReadonlyArray<A>>,
    unanswered: E,
  ) => Effect.Effect<ReadonlyArray<A>, E | Declined>
  readonly scripts: <E extends Refused>(
    carriers: ReadonlyArray<Carrier>,
    unanswered: E,
  ) => Effect.Effect<typeof ScriptConsent.Type, E | Declined>
  /** Whether to take plugins' wiring; undefined if nobody is there. */
  readonly whole: (wired: Effect.Effect<ReadonlyArray<Wired>>) => Effect.Effect<boolean | undefined, Declined>
  /** Is told the digests of the wiring that was agreed to, for a host whose user has agents' folders. */
  readonly agreed: (digests: ReadonlyArray<string>) => Effect.Effect<void, Failed>
  /** Succeeds if these high findings are accepted, as they are where nobody can be asked. */
  readonly findings: (
    inspected: ReadonlyArray<{ readonly name: string; readonly findings: ReadonlyArray<Finding> }>,
  ) => Effect.Effect<void, Declined>
  readonly conflicts: <E extends Refused>(unanswered: E) => Effect.Effect<OnConflict, E | Declined>
}

/**
 * Asks for the decisions that a request left open, while the source is still at hand: what a person agrees to is then
 * exactly what is stored.
 */
export class Questions extends Context.Tag("skillbook/Questions")<Questions, Asking>() {}

/** For a host with nobody to ask. */
export const noAnswers: Asking = {
  pick: (_, unanswered) => Effect.fail(unanswered),
  scripts: (_, unanswered) => Effect.fail(unanswered),
  whole: () => Effect.succeed(undefined),
  agreed: () => Effect.void,
  findings: () => Effect.void,
  conflicts: Effect.fail,
}
