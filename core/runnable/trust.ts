import * as Effect from "effect/Effect"
import { Refused, type Warning } from "../kernel/errors.js"
import { change } from "../ledger/change.js"
import { together } from "../ledger/rows/selection.js"
import { runnableDescriber } from "./call/readiness.js"
import { isModuleName, Sandbox } from "./call/sandbox.js"
import { decideTrust } from "./decide.js"
import { type Confinement, describeReach, type Grant, scopesRemedy, unconfinedRemedy } from "./grant.js"
import { allRunnables, findInstalled, runnableNamed } from "./installed.js"
import { type Manifest, scopesOf } from "./package/manifest.js"
import type { TrustRequest, TrustResult } from "./schemas.js"

const warningsOf = (manifest: Manifest, grant: Grant, { kind }: Confinement): ReadonlyArray<Warning> => {
  const warnings: Array<Warning> = []
  const missing = scopesOf(manifest).filter((scope) => !grant.scopes.includes(scope))
  if (missing.length > 0) {
    const message = `It cannot be called without a token that has the scope ${missing.join(" and ")}.`
    warnings.push({ code: "scopes-not-granted", message, remedies: [scopesRemedy(manifest.id, grant, missing)] })
  }
  if (kind !== "bubblewrap" && !grant.unconfined && (!isModuleName(manifest.entry) || manifest.requires.length > 0)) {
    const message = "It needs to start programs, which only bubblewrap can confine. Install bubblewrap."
    warnings.push({ code: "no-programs", message, remedies: [unconfinedRemedy(manifest.id, grant)] })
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
  const { installed, describe } = yield* change(
    ({ catalog }) =>
      Effect.gen(function* () {
        const found = yield* findInstalled(catalog, id)
        if (digest !== undefined && digest !== found.skill.digest) {
          const message = `Trust: ${id} is now ${found.skill.digest}, not the content that was reviewed. Look at it again.`
          return yield* new Refused({ code: "changed-meanwhile", message })
        }
        return {
          facts: dryRun ? [] : decideTrust(catalog, found.skill, grant),
          result: { installed: found, describe: yield* runnableDescriber(catalog) },
        }
      }),
    { catalog: together([runnableNamed(id), allRunnables]) },
  )
  return {
    ...(yield* describe({ ...installed, grant: dryRun ? undefined : grant })),
    confinement: unconfined ? "none" : confinement.kind,
    reach: describeReach(confinement, grant),
    warnings: warningsOf(installed.manifest, grant, confinement),
  } satisfies TrustResult
})
