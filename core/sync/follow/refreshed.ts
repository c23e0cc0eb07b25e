import * as Schema from "effect/Schema"
import { DeniedCode, NotFoundCode, RefusedCode, Warning } from "../../kernel/errors.js"

const Changed = Schema.Struct({
  name: Schema.String,
  kind: Schema.Literal("skill", "plugin"),
  change: Schema.Literal("added", "updated", "removed", "disabled", "enabled", "revoked"),
  reason: Schema.optional(Schema.String),
})
export type Changed = typeof Changed.Type

/** What following, refreshing or leaving one team did. */
export const Refreshed = Schema.Struct({
  url: Schema.String,
  changes: Schema.Array(Changed),
  /** What the team offers and this library has not taken. */
  heldBack: Schema.Array(Schema.Struct({ name: Schema.String, reason: Schema.String })),
  warnings: Schema.Array(Warning),
})
export type Refreshed = typeof Refreshed.Type

/** A followed server may answer with any error. */
export const errors = [...RefusedCode.literals, ...NotFoundCode.literals, ...DeniedCode.literals]
