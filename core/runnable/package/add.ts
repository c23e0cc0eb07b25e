import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { manifestPaths } from "../../catalog/plugin/read/manifest.js"
import type { OnConflict } from "../../catalog/skill/admit.js"
import type { Tree } from "../../files/tree/tree.js"
import { type OpenSource, type SourceRequest, Sources } from "../../source/sources.js"
import type { NamespaceKey } from "../decide.js"
import { isJsonObject } from "./manifest.js"
import { parsePackageRequest, Registry } from "./registry.js"

// What `add` calls. The work is in modules that load only once a package is met, so other adds pay nothing for it.

export interface OpenPackage extends OpenSource {
  /** Set where a registry's signature held. */
  readonly signedBy?: NamespaceKey
}

export interface PackageOptions {
  /** A registry's URL, or `github`. */
  readonly registry?: string | undefined
  readonly onConflict?: OnConflict | undefined
  readonly dryRun?: boolean | undefined
  readonly list?: boolean | undefined
}

/** Opens a source, by way of the registry where it is `ns/name[@range]`. */
export const openPackage = Effect.fnUntraced(function* (request: SourceRequest, options: PackageOptions = {}) {
  const [sources, registry] = yield* Effect.all([Sources, Registry])
  const wanted = "typed" in request ? parsePackageRequest(request.typed) : undefined
  const isPlain = wanted?.range === undefined && (options.registry ?? registry?.url) === undefined
  if (!("typed" in request) || !wanted || isPlain || !registry || (yield* registry.isLocal(request.typed))) {
    const opened: OpenPackage = yield* sources.open(request)
    return opened
  }
  const { resolvePackage } = yield* Effect.promise(() => import("./resolve.js"))
  return yield* resolvePackage(registry, wanted, request, options)
})

/** The file that makes a tree a runnable package. Other tools put other things in package.json's `skills` field. */
export const manifestFileOf = Effect.fnUntraced(function* ({ files }: Tree) {
  const own = files.find(({ path }) => path === "skills.manifest.json")
  const shared = files.find(({ path }) => path === "package.json")
  if (own || !shared) return own
  const text = new TextDecoder().decode(yield* shared.read)
  const json: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(text)))
  // Broken JSON that seems to hold a manifest is taken for one, so that its fault is named.
  if (json === undefined) return /"skills"\s*:\s*\{/.test(text) ? shared : undefined
  const skills = isJsonObject(json) ? json.skills : undefined
  return isJsonObject(skills) && ("entry" in skills || "id" in skills) ? shared : undefined
})

/** A plugin is data, whatever else its folder holds. */
export const isRunnablePackage = (tree: Tree) =>
  Effect.map(
    manifestFileOf(tree),
    (file) => file !== undefined && !tree.files.some(({ path }) => manifestPaths.includes(path)),
  )

/** Records a package, and its namespace's key, in one change; then tells the runtime. Nothing in it is run. */
export const addRunnable = (opened: OpenPackage, options: PackageOptions = {}) =>
  Effect.flatMap(
    Effect.promise(() => import("./install.js")),
    ({ installPackage }) => installPackage(opened, options),
  )
