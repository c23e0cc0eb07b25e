import * as Schema from "effect/Schema"

export const Variable = Schema.Struct({
  key: Schema.String,
  label: Schema.String,
  type: Schema.Literal("text", "select", "date", "url"),
  options: Schema.optional(Schema.Array(Schema.String)),
  default: Schema.optional(Schema.String),
  required: Schema.Boolean,
})
export type Variable = typeof Variable.Type

/** All that a skill says about itself apart from its body. Kept as a blob, so nothing parses YAML after import. */
export const Card = Schema.Struct({
  /** The file that holds the instructions, usually `SKILL.md`. */
  entry: Schema.String,
  description: Schema.String,
  /** Every field as written, known or not. */
  frontmatter: Schema.Record({ key: Schema.String, value: Schema.Unknown }),
  /** False keeps the skill out of the index and away from `load`. */
  modelInvocable: Schema.Boolean,
  whenToUse: Schema.optional(Schema.String),
  argumentHint: Schema.optional(Schema.String),
  /** Names for the positional arguments of its command. */
  arguments: Schema.Array(Schema.String),
  /** Skillbook grants nothing by these, but an agent that reads the skill from a folder may. */
  allowedTools: Schema.Array(Schema.String),
  /** Site patterns; none means everywhere. */
  sites: Schema.Array(Schema.String),
  autoSuggest: Schema.Boolean,
  variables: Schema.Array(Variable),
})
export type Card = typeof Card.Type

/** The card of something that no model is offered, and that takes no arguments. */
export const plainCard = (own: Pick<Card, "entry" | "description" | "frontmatter">): Card => ({
  ...own,
  modelInvocable: false,
  arguments: [],
  allowedTools: [],
  sites: [],
  autoSuggest: false,
  variables: [],
})
