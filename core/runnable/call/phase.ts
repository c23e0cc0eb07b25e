import * as Effect from "effect/Effect"
import type { SkillbookError } from "../../kernel/errors.js"

/** The same error, with a lead-in that says where it happened. */
export const prefixed = <E extends SkillbookError>(lead: string, error: E): E =>
  Object.assign(Object.create(Object.getPrototypeOf(error)), error, { message: `${lead} ${error.message}` })

/** Names the phase of an install in its errors. */
export const inPhase =
  (phase: "Resolve" | "Fetch") =>
  <A, E extends SkillbookError, R>(work: Effect.Effect<A, E, R>) =>
    Effect.mapError(work, (error) => (/^(Resolve|Fetch):/.test(error.message) ? error : prefixed(`${phase}:`, error)))
