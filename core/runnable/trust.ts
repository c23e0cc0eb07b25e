import * as Effect from "effect/Effect"
import { Refused, type Warning } from "../kernel/errors.js"
import { change } from "../ledger/change.js"
import { describeRunnable } from "./call/readiness.js"
import { isModuleName, Sandbox } from "./call/sandbox.js"
import { decideTrust } from "./decide.js"
import { type Confinement, describeReach, type Grant, trustCommand } from "./grant.js"
import { findInstalled } from "./installed.js"
import { type Manifest, scopesOf } from "./package/manifest.js"
import type { TrustRequest, TrustResult } from "./schemas.js"

const warningsOf = (manifest: Manifest, grant: Grant, { kind }: Confinement): ReadonlyArray<Warning> => {
  const warnings: Array<Warning> = []
  const missing = scopesOf(manifest).filter((scope) => !grant.scopes.includes(scope))
  if (missing.length > 0) {
    const way = trustCommand(manifest.id, { ...grant, scopes: [...grant.scopes, ...missing] })
    warnings.push({ code: "scopes-not-granted", message: `To call it without a token, grant its scopes: ${way}` })
  }
  if (kind !== "bubblewrap" && !grant.unconfined && isModuleName(manifest.entry) && manifest.requires.length > 0) {
    const message = "It cannot start the programs it requires. Install bubblewrap, or trust it with --unconfined."
    warnings.push({ code: "no-programs", message })
  }
  return warnings
}

export const trustSkill = Effect.fn("trust")(function* ({ id, digest, dryRun, ...asked }: TrustRequest) {
  const { network = false, unconfined = false, scopes = [], timeoutSeconds, memoryMiB } = asked
  const grant: Grant = {
    network,
    unconfined,
    scopes: [...new Set(scopes)].sort(),
    ...(timeoutSeconds && { timeoutSeconds }),
    ...(memoryMiB && { memoryMiB }),
  }
  const confinement = yield* (yield* Sandbox).confinement
  const installed = yield* change(({ catalog }) =>
    Effect.gen(function* () {
      const found = yield* findInstalled(catalog, id)
      if (digest !== undefined && digest !== found.skill.digest) {
        const message = `Trust: ${id} is now ${found.skill.digest}, not the content that was reviewed. Look at it again.`
        return yield* new Refused({ code: "changed-meanwhile", message })
      }
      return { facts: dryRun ? [] : decideTrust(catalog, found.skill, grant), result: found }
    }),
  )
  return {
    ...(yield* describeRunnable({ ...installed, grant: dryRun ? undefined : grant })),
    confinement: unconfined ? "none" : confinement.kind,
    reach: describeReach(confinement, grant),
    warnings: warningsOf(installed.manifest, grant, confinement),
  } satisfies TrustResult
})
