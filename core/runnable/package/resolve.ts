import * as Effect from "effect/Effect"
import satisfies from "semver/functions/satisfies.js"
import validVersion from "semver/functions/valid.js"
import validRange from "semver/ranges/valid.js"
import type { OnConflict } from "../../catalog/skill/admit.js"
import { readArchive } from "../../files/archive/read.js"
import { packageLimits } from "../../files/tree/limits.js"
import type { Severity } from "../../inspect/finding.js"
import { NotFound, Refused, retryWith } from "../../kernel/errors.js"
import { requireAccess } from "../../kernel/operation.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { publicUrl } from "../../source/address.js"
import { type OpenSource, type SourceRequest, Sources } from "../../source/sources.js"
import { inPhase } from "../call/phase.js"
import { decideFirstUse, type NamespaceKey } from "../decide.js"
import { pinnedKeys } from "../tables.js"
import { namespaceOf } from "./manifest.js"
import { isRunnablePackage, readPackage } from "./read-package.js"
import { type Namespace, type PackageRequest, parsePackageRequest, Registry, type RegistryPort } from "./registry.js"

const archiveLimits = { ...packageLimits, archiveBytes: packageLimits.unpackedBytes }

export interface OpenPackage extends OpenSource {
  /** Set where a registry's signature held. */
  readonly signedBy?: NamespaceKey
}

export interface PackageOptions {
  readonly failOn?: Severity | undefined
  /** A registry's URL, or `github`. */
  readonly registry?: string | undefined
  readonly onConflict?: OnConflict | undefined
  readonly dryRun?: boolean | undefined
  readonly list?: boolean | undefined
  readonly contents?: boolean | undefined
}

interface Typed {
  readonly typed: string
  readonly ref?: string | undefined
}

const withPinnedKey = (namespace: string) => readCatalog(selecting(pinnedKeys.row(namespace)))

const fetchSigned = Effect.fnUntraced(function* (
  registry: RegistryPort,
  namespace: Namespace,
  wanted: PackageRequest,
  cache: boolean,
) {
  const signedBy = { namespace: namespace.name, publicKey: namespace.publicKey }
  yield* decideFirstUse(yield* withPinnedKey(namespace.name), signedBy)
  const { version, url, bytes } = yield* registry.fetch(namespace, wanted, { cache })
  const tree = yield* readArchive(url, bytes, archiveLimits)
  const { manifest } = yield* readPackage(tree)
  if (manifest.id === wanted.id && manifest.version === version) return { tree, signedBy }
  const message = `${url} is listed as ${wanted.id} ${version}, but holds ${manifest.id} ${manifest.version}. Tell its publisher.`
  return yield* new Refused({ code: "invalid-manifest", message })
}, inPhase("Fetch"))

/** GitHub lists no versions. What follows the @ is tried as a ref, then as a `v` tag, then against the default branch. */
const fromGitHub = Effect.fnUntraced(function* ({ id, range }: PackageRequest, request: Typed) {
  const sources = yield* Sources
  if (range === undefined || validRange(range) === null) return yield* sources.open(request)
  const open = (ref: string | undefined) => sources.open({ typed: id.replace(/:.*/, ""), ref })
  const exact = validVersion(range)
  const refs = request.ref === undefined && /^[\w.+-]+$/.test(range) ? [range, ...(exact ? [`v${exact}`] : [])] : []
  for (const ref of new Set(refs)) {
    const tagged = yield* Effect.catchTag(open(ref), "NotFound", () => Effect.succeed(undefined))
    if (tagged) return tagged
  }
  const opened = yield* open(request.ref)
  const isPackage = yield* isRunnablePackage(opened.tree)
  // Some names of skills, such as `x` and `007`, are ranges too.
  if (!isPackage && /^[a-z\d-]+$/i.test(range)) return { ...opened, skill: range }
  const version = isPackage ? (yield* readPackage(opened.tree)).manifest.version : undefined
  if (version !== undefined && satisfies(version, range)) return opened
  const message = `Resolve: ${id} on GitHub has no ref ${range}${version ? `, and is at version ${version}` : ""}.`
  const remedies = [retryWith("name a tag", { ref: null })]
  return yield* new NotFound({ code: "not-found", message, facts: { id, range, version }, remedies })
}, inPhase("Fetch"))

export const resolvePackage = Effect.fn("resolvePackage")(function* (
  registry: RegistryPort,
  wanted: PackageRequest,
  request: Typed,
  options: PackageOptions,
) {
  const url = options.registry?.trim() ?? registry.url ?? "github"
  // First use pins a key, so a registry of the caller's own choosing would bypass `pinKey`.
  if (url !== "github" && url !== registry.url) yield* inPhase("Resolve")(requireAccess("admin"))
  const name = namespaceOf(wanted.id)
  const namespace = url === "github" ? undefined : yield* inPhase("Resolve")(registry.resolve(url, name))
  if (!namespace) {
    const opened: OpenPackage = yield* fromGitHub(wanted, request)
    if (url === "github" || (yield* withPinnedKey(name)).get(pinnedKeys, name) === undefined) return opened
    const message = `The registry no longer knows the namespace ${name}, so this came from GitHub, where the name may be someone else's.`
    return { ...opened, warnings: [...opened.warnings, { code: "namespace-gone", message }] }
  }

  const asked = wanted.range ?? request.ref
  const range = asked === "latest" ? undefined : asked
  if (range !== undefined && validRange(range) === null) {
    const message = `Resolve: "${range}" is not a version range. Write it like ${wanted.id}@^1.2 or ${wanted.id}@1.2.0.`
    return yield* new Refused({ code: "invalid-source", message })
  }
  const signed = yield* fetchSigned(registry, namespace, { id: wanted.id, range }, !options.dryRun && !options.list)
  const location = publicUrl(url).replace(/\/$/, "")
  const origin = { kind: "registry", location, path: wanted.id, ...(range && { ref: range }) } as const
  const opened: OpenPackage = { ...signed, origin, lone: false, warnings: [] }
  return opened
})

/** Opens a source, by way of the registry where it is `ns/name[@range]`. */
export const openPackage = Effect.fnUntraced(function* (request: SourceRequest, options: PackageOptions = {}) {
  const [sources, registry] = yield* Effect.all([Sources, Registry])
  const wanted = "typed" in request ? parsePackageRequest(request.typed) : undefined
  const isPlain = wanted?.range === undefined && (options.registry ?? registry?.url) === undefined
  if (!("typed" in request) || !wanted || isPlain || !registry || (yield* registry.isLocal(request.typed))) {
    const opened: OpenPackage = yield* sources.open(request)
    return opened
  }
  return yield* resolvePackage(registry, wanted, request, options)
})
