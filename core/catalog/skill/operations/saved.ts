import * as Schema from "effect/Schema"
import { Warning } from "../../../kernel/errors.js"
import type { Decision } from "../../../ledger/change.js"
import type { Catalog } from "../../../ledger/rows/rows.js"
import type { Outcome } from "../decide.js"
import type { PreparedSkill } from "../prepared-skill.js"
import type { Draft } from "../read/draft.js"
import { SkillSummary, summarize } from "../summary.js"
import { isEnabled } from "../tables.js"

/** The answer to creating, editing or copying a skill. */
export const Saved = Schema.Struct({ ...SkillSummary.fields, changed: Schema.Boolean, warnings: Schema.Array(Warning) })

export const saving = (
  catalog: Catalog,
  { skill, facts }: Outcome,
  { card, warnings }: Pick<Draft, "card" | "warnings">,
  { blobs }: PreparedSkill,
): Decision<typeof Saved.Type> => ({
  facts,
  blobs,
  result: { ...summarize({ skill, card, enabled: isEnabled(catalog, skill) }), changed: facts.length > 0, warnings },
})
