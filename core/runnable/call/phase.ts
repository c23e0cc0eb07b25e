import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { errorData, SkillbookError } from "../../kernel/errors.js"

/** The same error, with a lead-in that says where it happened. */
export const prefixed = (lead: string, error: SkillbookError): SkillbookError =>
  Schema.decodeUnknownSync(SkillbookError)({
    ...errorData(error),
    _tag: error._tag,
    message: `${lead} ${error.message}`,
  })

/** Names the phase of an install in its errors. */
export const inPhase = (phase: "Resolve" | "Fetch") =>
  Effect.mapError((error: SkillbookError) =>
    /^(Resolve|Fetch):/.test(error.message) ? error : prefixed(`${phase}:`, error),
  )
