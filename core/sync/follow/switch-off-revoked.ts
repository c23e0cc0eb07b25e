import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { decideToggleMember } from "../../catalog/set/decide.js"
import { changeKeepingEdits } from "../../delivery/keep-edits.js"
import { parsePolicy } from "../../inspect/policy/policy.js"
import type { PolicyFile } from "../../inspect/policy/policy-files.js"
import { revokedBy } from "../../inspect/policy/revoked.js"
import { currentCatalog } from "../../ledger/library.js"
import type { View } from "../../ledger/read/view.js"

/** A policy file changes without an event, so what it revokes stays in the user's folders until this runs. */
export const switchOffRevoked = Effect.fnUntraced(function* (files: ReadonlyArray<PolicyFile>, dryRun: boolean) {
  const policies = Arr.getRights(files.map(parsePolicy))
  if (policies.every(({ revoked }) => revoked.length === 0)) return []
  const decide = ({ catalog }: Pick<View, "catalog">) =>
    Effect.map(revokedBy(policies, catalog), (revoked) => ({
      facts: revoked.flatMap(({ member }) => decideToggleMember(catalog, member, false)),
      result: {
        warnings: revoked.map(({ member, file, reason }) => ({
          code: "revoked",
          message: `${member.name} ${dryRun ? "would be" : "is now"} switched off. By ${file}, ${reason}`,
        })),
      },
    }))
  const { facts, result } = yield* decide({ catalog: yield* currentCatalog })
  return (dryRun || facts.length === 0 ? result : yield* changeKeepingEdits(decide)).warnings
})
