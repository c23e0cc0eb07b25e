import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { OnConflict } from "../catalog/skill/admit.js"
import type { ScriptConsent } from "../catalog/skill/skill.js"
import type { Refused } from "../kernel/errors.js"

/** A skill, or a plugin outside its skills, with the paths of its scripts. */
export interface Carrier {
  readonly name: string
  readonly scripts: ReadonlyArray<string>
}

export interface Choice {
  readonly kind: "skill" | "plugin" | "remote"
  readonly name: string
  readonly description: string | undefined
  /** The plugin that a skill is in. */
  readonly plugin?: string | undefined
}

/** Each question comes with the refusal that stands if it goes unanswered. */
export interface Asking {
  readonly pick: <A extends Choice>(
    choices: Effect.Effect<ReadonlyArray<A>>,
    unanswered: Refused,
  ) => Effect.Effect<ReadonlyArray<A>, Refused>
  readonly scripts: (
    carriers: ReadonlyArray<Carrier>,
    unanswered: Refused,
  ) => Effect.Effect<typeof ScriptConsent.Type, Refused>
  readonly conflicts: (unanswered: Refused) => Effect.Effect<OnConflict, Refused>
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
  conflicts: Effect.fail,
}
