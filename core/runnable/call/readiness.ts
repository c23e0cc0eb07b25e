import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Sha256 } from "../../kernel/digest.js"
import { readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Grant } from "../grant.js"
import { allRunnables, type Installed, runnablesIn, withManifests } from "../installed.js"
import type { Manifest } from "../package/manifest.js"
import { missOf, parseRequirement, type Requirement } from "../package/requirement.js"
import type { Runnable } from "../schemas.js"
import { isSigned } from "../tables.js"
import { isModuleName, Sandbox } from "./sandbox.js"
import { toolNames } from "./tool-names.js"

export const requirementsOf = (manifest: Manifest): ReadonlyArray<Requirement> =>
  manifest.requires
    .map(parseRequirement)
    .filter(Either.isRight)
    .map(({ right }) => right)

export const NEEDS_BUBBLEWRAP = "needs bubblewrap to confine its executable"

/** What a skill lacks on this machine. It takes the grant because it starts programs, which only trust allows. */
export const problemsOf = Effect.fnUntraced(function* (manifest: Manifest, grant: Grant) {
  const sandbox = yield* Sandbox
  const misses = yield* Effect.forEach(
    requirementsOf(manifest),
    (requirement) => Effect.map(sandbox.probe(requirement), (probe) => missOf(requirement, probe) ?? []),
    { concurrency: 4 },
  )
  if (grant.unconfined || isModuleName(manifest.entry)) return misses.flat()
  const { reason } = yield* sandbox.confinement
  return [...misses.flat(), ...(reason ? [`${NEEDS_BUBBLEWRAP} (${reason})`] : [])]
})

export const readinessOf = Effect.fnUntraced(function* ({ manifest, enabled, grant }: Installed) {
  if (!enabled || !grant) return { status: enabled ? "untrusted" : "disabled", problems: [] } as const
  const problems = yield* Effect.catchAll(problemsOf(manifest, grant), (error) => Effect.succeed([error.message]))
  return { status: problems.length > 0 ? "unmet" : "ready", problems } as const
})

/** The catalog must hold every runnable skill, as a tool's name depends on the others. */
export const runnableDescriber = Effect.fnUntraced(function* (catalog: Catalog) {
  const toolOf = toolNames(
    runnablesIn(catalog).map(({ name }) => name),
    (yield* Sha256).hex,
  )
  return Effect.fnUntraced(function* (installed: Installed) {
    const { skill, manifest, grant } = installed
    return {
      id: skill.name,
      tool: toolOf.get(skill.name) ?? skill.name,
      digest: skill.digest,
      manifest,
      signed: isSigned(skill),
      ...(grant && { grant }),
      ...(yield* readinessOf(installed)),
    } satisfies Runnable
  })
})

export const listRunnables = Effect.gen(function* () {
  const catalog = yield* readCatalog(allRunnables)
  const installed = yield* withManifests(catalog, runnablesIn(catalog))
  return yield* Effect.forEach(installed, yield* runnableDescriber(catalog), { concurrency: 4 })
})
