import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { currentCatalog } from "../../ledger/library.js"
import { type Grant, trustCommand } from "../grant.js"
import { type Installed, installedIn } from "../installed.js"
import type { Manifest } from "../package/manifest.js"
import { missOf, parseRequirement, type Requirement } from "../package/requirement.js"
import type { Runnable } from "../schemas.js"
import { isSigned } from "../tables.js"
import { isModuleName, Sandbox } from "./sandbox.js"

export const requirementsOf = (manifest: Manifest): ReadonlyArray<Requirement> =>
  manifest.requires
    .map(parseRequirement)
    .filter(Either.isRight)
    .map(({ right }) => right)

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
  const way = trustCommand(manifest.id, { ...grant, unconfined: true })
  return [...misses.flat(), ...(reason ? [`needs bubblewrap to confine its executable (${reason}), or "${way}"`] : [])]
})

export const describeRunnable = Effect.fnUntraced(function* ({ skill, manifest, tool, enabled, grant }: Installed) {
  const problems =
    enabled && grant
      ? yield* Effect.catchAll(problemsOf(manifest, grant), (error) => Effect.succeed([error.message]))
      : []
  return {
    id: skill.name,
    tool,
    digest: skill.digest,
    manifest,
    signed: isSigned(skill),
    ...(grant && { grant }),
    status: !enabled ? "disabled" : !grant ? "untrusted" : problems.length > 0 ? "unmet" : "ready",
    problems,
  } satisfies Runnable
})

export const listRunnables = currentCatalog.pipe(
  Effect.flatMap(installedIn),
  Effect.flatMap((installed) => Effect.forEach(installed, describeRunnable, { concurrency: 4 })),
)
