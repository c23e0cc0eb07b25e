import * as Schema from "effect/Schema"
import type { Skill } from "../catalog/skill/skill.js"
import { skills } from "../catalog/skill/tables.js"
import { FileListDigest } from "../kernel/digest.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { index, table } from "../ledger/rows/table.js"
import { Grant } from "./grant.js"

/** A grant holds for one content alone, so a new version starts untrusted. It does not stop a purge. */
export const Trust = Schema.Struct({ digest: FileListDigest.annotations({ dispensable: true }), grant: Grant })
export type Trust = typeof Trust.Type

/** By skill id. */
export const trusts = table("trust", Trust)

/** Lists the runnable skills under the one value `runnable`. Other skills get no entry. */
export const runnableSkills = index("skill-runnable", skills, ({ kind }) => (kind === "runnable" ? [kind] : []))

/** Public keys, by namespace. */
export const pinnedKeys = table("namespace-key", Schema.String)

/** Undefined unless the skill's present content is the one that was trusted. */
export const grantOf = (catalog: Catalog, skill: Skill): Grant | undefined => {
  const trust = catalog.get(trusts, skill.id)
  return trust?.digest === skill.digest ? trust.grant : undefined
}

/** Whether its present content is what a namespace's key signed. */
export const isSigned = ({ origin, upstream, digest }: Skill): boolean =>
  origin?.kind === "registry" && upstream === digest
