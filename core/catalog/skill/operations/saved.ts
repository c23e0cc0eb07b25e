import * as Schema from "effect/Schema"
import { Warning } from "../../../kernel/errors.js"
import type { Decision } from "../../../ledger/change.js"
import type { Catalog } from "../../../ledger/rows/rows.js"
import type { Need } from "../../../ledger/rows/table.js"
import type { Outcome } from "../decide.js"
import type { PreparedSkill } from "../prepared-skill.js"
import type { Draft } from "../read/draft.js"
import { summarize } from "../summarize.js"
import { SkillSummary } from "../summary.js"
import { isEnabled, skillSwitches, skillsByName } from "../tables.js"

/** The answer to creating, editing or copying a skill. */
export const Saved = Schema.Struct({ ...SkillSummary.fields, changed: Schema.Boolean, warnings: Schema.Array(Warning) })

/** The rows that saving a skill reads: the names and commands that it may ask for, and its switch. */
export const rowsToSave = ({ id, asked, command }: PreparedSkill, name = asked): ReadonlyArray<Need> => [
  ...[asked, `/${asked}`, name, `/${name}`, ...(command ? [command] : [])].map(skillsByName.where),
  skillSwitches.row(id),
]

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
