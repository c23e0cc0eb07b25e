import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Digest } from "../../kernel/digest.js"
import { Origin } from "../../kernel/origin.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { readCard } from "../content.js"
import { type Skill, SkillKind, SkillSource } from "./skill.js"
import { summarize } from "./summarize.js"
import { isEnabled } from "./tables.js"

export const SkillSummary = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  kind: SkillKind,
  description: Schema.String,
  enabled: Schema.Boolean,
  source: SkillSource,
  sourceRef: Schema.NullOr(Schema.String),
  origin: Schema.optional(Origin),
  plugin: Schema.NullOr(Schema.String),
  command: Schema.NullOr(Schema.String),
  digest: Digest,
  createdAt: Schema.String,
  updatedAt: Schema.String,
})
export type SkillSummary = typeof SkillSummary.Type

export const summaryOf = (catalog: Catalog, skill: Skill) =>
  Effect.map(readCard(skill), (card) => summarize({ skill, card, enabled: isEnabled(catalog, skill) }))
