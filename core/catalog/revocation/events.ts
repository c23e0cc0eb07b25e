import type { Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { Revocation, revocationId, revocations } from "./tables.js"

const forTeam = ({ team }: Revocation) => (team ? `, as ${team} has` : "")

/** The same change switches off what it names. The gate then keeps it off. */
export const SkillRevoked = defineEvent(
  "SkillRevoked",
  Revocation,
)({
  scope: "library",
  undoAccess: "admin",
  skipsReview: () => true,
  project: (data) => [revocations.put(revocationId(data), data)],
  opposite: (data): Opposite => [RevocationLifted.make(data)],
  describe: (data) => ({ summary: `revoked ${data.name}${forTeam(data)}`, names: [data.name] }),
})

export const RevocationLifted = defineEvent(
  "RevocationLifted",
  Revocation,
)({
  scope: "library",
  undoAccess: "write",
  // It switches nothing on.
  skipsReview: () => true,
  project: (data) => [revocations.remove(revocationId(data))],
  opposite: (data): Opposite => [SkillRevoked.make(data)],
  describe: (data) => ({ summary: `lifted the revocation of ${data.name}`, names: [data.name] }),
})
