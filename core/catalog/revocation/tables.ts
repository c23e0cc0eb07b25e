import * as Schema from "effect/Schema"
import { Digest } from "../../kernel/digest.js"
import { table } from "../../ledger/rows/table.js"

/** It goes by name, so it also holds for a skill that is removed and added again, and for a project's pin. */
export const Revocation = Schema.Struct({
  /** Of a skill or a plugin. */
  name: Schema.String,
  reason: Digest,
  /** The followed team whose revocation it is. `name` is then what that team calls it. */
  team: Schema.optional(Schema.String),
})
export type Revocation = typeof Revocation.Type

export const revocations = table("revocation", Revocation)

export const revocationId = ({ name, team }: Pick<Revocation, "name" | "team">): string =>
  team ? `${name} ${team}` : name
