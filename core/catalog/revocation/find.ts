import * as Effect from "effect/Effect"
import { teamOf } from "../../kernel/origin.js"
import { textOrPurged } from "../../kernel/text.js"
import { readContent } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Plugin } from "../plugin/plugin.js"
import type { Skill } from "../skill/skill.js"
import { type Revocation, revocationId, revocations } from "./tables.js"

/** A team's revocation is of that team's skill, whatever it is called here, and not of the user's own of that name. */
const idsFor = (record: Skill | Plugin): ReadonlyArray<string> => {
  const team = teamOf(record)
  const own = "kind" in record ? [record.name, ...(record.plugin ? [record.plugin.id] : [])] : [record.id]
  return [...own, ...(team ? [revocationId({ name: record.asked, team })] : [])]
}

/** The rows that `revocationOf` reads. */
export const rowsRevoking = (record: Skill | Plugin) => idsFor(record).map(revocations.row)

export const revocationOf = (catalog: Catalog, record: Skill | Plugin): Revocation | undefined =>
  idsFor(record).flatMap((id) => catalog.get(revocations, id) ?? [])[0]

export const readReason = ({ reason }: Revocation) =>
  Effect.map(readContent([reason]), (found) => textOrPurged(found.get(reason)))
