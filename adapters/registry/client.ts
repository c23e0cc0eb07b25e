import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Schema from "effect/Schema"
import maxSatisfying from "semver/ranges/max-satisfying.js"
import { MiB, packageLimits } from "../../core/files/tree/limits.js"
import { didYouMean } from "../../core/kernel/did-you-mean.js"
import { NotFound, Refused } from "../../core/kernel/errors.js"
import type { Namespace, PackageRequest, Release } from "../../core/runnable/package/registry.js"
import { publicUrl } from "../../core/source/address.js"
import { Http, isOk, statusError } from "../../core/source/http.js"
import { readIfThere, writeWhole } from "./disk.js"
import { archivePath, type Listed, ListFile, listPath, NamespaceFile, namespacePath, parseFile } from "./layout.js"
import { isSignedBy, sha256Of } from "./signing.js"

const baseUrl = (text: string, from?: URL) => {
  const url = URL.canParse(text.trim(), from) ? new URL(text.trim(), from) : undefined
  if (url && /^https?:$/.test(url.protocol)) {
    url.pathname = url.pathname.replace(/\/?$/, "/")
    return Effect.succeed(url)
  }
  const message = `A registry is an http:// or https:// URL. Check ${from ? publicUrl(from) : "SKILLS_REGISTRY, or the registry that you named"}.`
  return new Refused({ code: "invalid-source", message })
}

/** Undefined where there is no such file. */
const get = Effect.fnUntraced(function* (url: URL, limit: number) {
  const response = yield* (yield* Http).get(url.href, { limit })
  if (isOk(response)) return response.bytes
  return response.status === 404 ? undefined : yield* statusError(url.href, response)
})

const getJson = Effect.fnUntraced(function* <A, I>(schema: Schema.Schema<A, I>, url: URL) {
  const bytes = yield* get(url, 8 * MiB)
  const refuse = (why: string) =>
    new Refused({
      code: "invalid-source",
      message: `${publicUrl(url)} is not a registry's file: ${why}. Check SKILLS_REGISTRY.`,
    })
  return bytes && (yield* Either.mapLeft(parseFile(schema, bytes), refuse))
})

export const resolveNamespace = Effect.fn("resolveNamespace")(function* (registry: string, name: string) {
  const url = new URL(namespacePath(name), yield* baseUrl(registry))
  const file = yield* getJson(NamespaceFile, url)
  if (!file) return undefined
  return { name, registry: (yield* baseUrl(file.registry, url)).href, publicKey: file.publicKey } satisfies Namespace
})

const pick = (listed: ReadonlyArray<Listed>, { id, range }: PackageRequest, url: URL) => {
  const own = listed.filter((each) => each.id === id)
  const versions = own.map(({ version }) => version)
  const newest = maxSatisfying(versions, range ?? "*")
  const has =
    versions.length > 0
      ? ` It has ${versions.slice(-10).join(", ")}.`
      : didYouMean(id, new Set(listed.map((each) => each.id)))
  const message = `Resolve: ${publicUrl(url)} lists no ${id}${range ? ` in ${range}` : ""}.${has}`
  return Either.fromNullable(
    own.find(({ version }) => version === newest),
    () => new NotFound({ code: "not-found", message }),
  )
}

/** The cache is no more trusted than the network: what it holds is checked at every use. */
export const fetchRelease = Effect.fn("fetchRelease")(function* (
  namespace: Namespace,
  wanted: PackageRequest,
  cache: { readonly folder: string; readonly write: boolean },
) {
  const listUrl = new URL(listPath(namespace.name), namespace.registry)
  const release = yield* pick((yield* getJson(ListFile, listUrl))?.packages ?? [], wanted, listUrl)
  const url = new URL(archivePath(release), namespace.registry)
  const forged = (what: string) =>
    new Refused({
      code: "bad-signature",
      message: `The signature of ${release.id} ${release.version} does not hold: ${what}.\nTell its publisher. Nothing was installed.`,
    })
  if (!isSignedBy(namespace.publicKey, release)) return yield* forged(`the key of ${namespace.name} did not make it`)

  const path = join(cache.folder, `${release.sha256}.tar.gz`)
  const cached = yield* readIfThere(path)
  const isCached = cached !== undefined && sha256Of(cached) === release.sha256
  const bytes = isCached ? cached : yield* get(url, packageLimits.unpackedBytes)
  if (!bytes)
    return yield* new NotFound({
      code: "not-found",
      message: `${publicUrl(url)} is listed, but missing. Tell its publisher.`,
    })
  if (!isCached && sha256Of(bytes) !== release.sha256)
    return yield* forged(`${publicUrl(url)} has changed since it was signed`)
  if (!isCached && cache.write) yield* writeWhole(path, bytes, 0o600)
  return { version: release.version, url: publicUrl(url), bytes } satisfies Release
})
