import { mkdtempSync, rmSync } from "node:fs"
import { devNull, tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { buildTree } from "../../core/files/tree/build.js"
import { collectionLimits, MiB } from "../../core/files/tree/limits.js"
import { Denied, Failed, Refused, reasonOf } from "../../core/kernel/errors.js"
import { Progress } from "../../core/kernel/progress.js"
import { decoded, parseUrl } from "../../core/source/address.js"
import { Git, noSuchVersion } from "../../core/source/git.js"
import type { GitPlace } from "../../core/source/place.js"
import type { NodeSourceOptions } from "../filesystem/source-options.js"
import { defaultTimeouts } from "../http/fetch-http.js"
import { publicAddresses } from "../http/public-address.js"
import { existingRefs, fetchCommit } from "./fetch-commit.js"
import { listCommit } from "./list-commit.js"
import { type GitContext, gitOutput } from "./run-git.js"

// Objects stay in one pack, whose growth can be watched.
const baseConfig = [`core.hooksPath=${devNull}`, "fetch.unpackLimit=1", "gc.auto=0", "maintenance.auto=false"]

const asError = (location: string) => (cause: unknown) =>
  cause instanceof Refused || cause instanceof Failed || cause instanceof Denied
    ? cause
    : new Failed({ code: "network", message: `Could not fetch ${location}: ${reasonOf(cause)}` })

/**
 * Holds git to addresses that were checked. Only HTTP can be pinned to them, and it follows no redirect. The
 * operator's saved credentials are not lent to a caller either.
 */
const confine = async ({ url: address, location }: GitPlace, isAllowed?: (address: string) => boolean) => {
  const url = parseUrl(address)
  if (url?.protocol === "file:") return { protocols: "file", config: [] }
  if (!url || !/^https?:$/.test(url.protocol)) {
    const message = `This server fetches git repositories only over HTTPS, so not ${location}. Give its https:// URL.`
    throw new Denied({ code: "forbidden", message })
  }
  const addresses = await publicAddresses(url.hostname, isAllowed)
  const pinned = addresses.map(({ address, family }) => (family === 6 ? `[${address}]` : address)).join(",")
  const port = url.port || (url.protocol === "https:" ? 443 : 80)
  const pin = url.hostname.startsWith("[") ? [] : [`http.curloptResolve=${url.hostname}:${port}:${pinned}`]
  return { protocols: "http:https", config: [...pin, "http.followRedirects=false", "credential.helper="] }
}

/** Git sends the header only to URLs of this origin, so `insteadOf` cannot take it elsewhere. */
const tokenHeader = ({ url, token }: GitPlace): GitContext["secret"] => {
  const origin = parseUrl(url)?.origin
  if (!token || !origin) return undefined
  const login = Buffer.from(`x-access-token:${token}`).toString("base64")
  return { key: `http.${origin}/.extraHeader`, value: `Authorization: Basic ${login}` }
}

/** An empty bare repository that may fetch from the place. It is removed when the scope closes. */
export const temporaryRepository = Effect.fn("temporaryRepository")(function* (
  place: GitPlace,
  options: NodeSourceOptions,
) {
  const { location } = place
  const { localFiles = true, privateAddresses = true } = options
  const attempt = <A>(call: () => A) => Effect.try({ try: call, catch: asError(location) })

  const { protocols, config } =
    privateAddresses === true
      ? { protocols: `http:https:ssh:git${localFiles ? ":file" : ""}`, config: [] }
      : yield* Effect.tryPromise({ try: () => confine(place, privateAddresses || undefined), catch: asError(location) })
  if (options.aroundGit) yield* options.aroundGit
  const repository = yield* Effect.acquireRelease(
    attempt(() => mkdtempSync(join(tmpdir(), "skillbook-git-"))),
    (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })),
  )
  const context: GitContext = { repository, protocols, config: [...baseConfig, ...config], secret: tokenHeader(place) }

  const { report } = yield* Progress
  report({ label: `Fetching ${location}` })
  yield* attempt(() => gitOutput(context, ["init", "--bare", "--quiet", "--template="], MiB))
  return context
})

const fetch = Effect.fn("Git.fetch")(function* (place: GitPlace, options: NodeSourceOptions) {
  const { location } = place
  const attempt = <A>(call: () => A) => Effect.try({ try: call, catch: asError(location) })
  const context = yield* temporaryRepository(place, options)
  const version = yield* fetchCommit(context, place, options.timeouts ?? defaultTimeouts)
  const commit = yield* Effect.try({
    try: () => String(gitOutput(context, ["rev-parse", "--verify", `${version}^{commit}`], MiB)).trim(),
    catch: () => noSuchVersion(place),
  })

  const entries = yield* attempt(() => listCommit(context, commit))
  const tree = yield* attempt(() => buildTree(location, entries, collectionLimits, { stripTop: false }))
  const name = decoded(
    location
      .replace(/\/?(\.git)?\/*$/, "")
      .split(/[/:]/)
      .at(-1) ?? "",
  )
  return { tree: { ...tree, name }, commit }
})

/** Git through the user's own program, and so with their keys, credential helpers and proxy. */
export const systemGit = (options: NodeSourceOptions = {}): Layer.Layer<Git> =>
  Layer.succeed(Git, {
    fetch: (place) => fetch(place, options),
    existingRefs: (place, refs) =>
      temporaryRepository(place, options).pipe(
        Effect.flatMap((context) => existingRefs(context, place, options.timeouts ?? defaultTimeouts, refs)),
        Effect.scoped,
      ),
  })
