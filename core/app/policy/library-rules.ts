import * as Effect from "effect/Effect"
import { readReason } from "../../catalog/revocation/find.js"
import { type Revocation, revocations } from "../../catalog/revocation/tables.js"
import { onlyRevoking, parsePolicy } from "../../inspect/policy/policy.js"
import type { PolicyFile } from "../../inspect/policy/policy-files.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { teamPolicy } from "../../sync/follow/policy.js"
import { teams } from "../../sync/follow/tables.js"

/** The policies in these files, and those of the teams that the library follows. */
export const allPolicies = Effect.fnUntraced(function* (found: ReadonlyArray<PolicyFile>, catalog: Catalog) {
  const followed = yield* Effect.forEach(catalog.all(teams).values(), teamPolicy)
  return [...found.map(parsePolicy), ...followed.flat()]
})

/** What a refusal names in place of a policy's file. */
export const fileOf = ({ team }: Revocation): string => team ?? "this library"

/** The library's revocations as policies, which is how they reach a project's pins. */
export const revocationPolicies = (catalog: Catalog) =>
  Effect.forEach(catalog.all(revocations).values(), (revocation) =>
    Effect.map(readReason(revocation), (reason) =>
      onlyRevoking(fileOf(revocation), [{ name: revocation.name, reason }]),
    ),
  )
