import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readArchive } from "../../files/archive/read.js"
import { collectionLimits } from "../../files/tree/limits.js"
import { lastPart } from "../../files/tree/path.js"
import type { Tree } from "../../files/tree/tree.js"
import { Failed, NotFound, Refused } from "../../kernel/errors.js"
import { type Origin, originOf } from "../../kernel/origin.js"
import { encodedPath, publicUrl } from "../address.js"
import type { SourceError } from "../errors.js"
import { fetchGit, isNoSuchVersion } from "../git.js"
import { checkHash, download } from "../http.js"
import { narrow } from "../narrow.js"
import { openBytes } from "../open-bytes.js"
import { type GitHubAssetPlace, type GitHubPlace, isCommit, isRef, readingsOf } from "../place.js"
import type { OpenSource } from "../sources.js"
import { seemsIncomplete, usesExportIgnore } from "./export-ignore.js"
import { askGitHub, askRelease, askRepository, GitHub, notOnGitHub, publicGitHub } from "./github-api.js"

/** Codeload has no rate limit, so it comes first. The API's redirect is the documented way to a private archive. */
const fetchArchive = Effect.fn("fetchArchive")(function* (repo: string, ref: string) {
  const { apiUrl, codeloadUrl, token } = yield* GitHub
  if (!isRef(ref)) return undefined
  const response = codeloadUrl ? yield* askGitHub(`${codeloadUrl}/${repo}/zip/${encodedPath(ref)}`) : undefined
  if (response || (codeloadUrl && !token)) return response
  return yield* askGitHub(`${apiUrl}/repos/${repo}/zipball/${encodedPath(ref)}`)
})

const fetchDefaultBranch = Effect.fn("fetchDefaultBranch")(function* (repo: string) {
  const head = yield* fetchArchive(repo, "HEAD")
  if (head) return head
  // This is only a second opinion on a 404, which stands if the API cannot be reached.
  const repository = yield* Effect.catchIf(
    askRepository(repo),
    ({ code }) => code === "network",
    () => Effect.succeed(undefined),
  )
  return repository && (yield* fetchArchive(repo, repository.default_branch))
})

/** A whole repository at one commit. */
interface Snapshot {
  readonly tree: Tree
  readonly origin: Origin
  readonly archiveBytes?: number
}

/** Git cannot have both `a` and `a/b` as branches, so the first reading that exists is taken. */
const downloadArchive = Effect.fn("downloadArchive")(function* (place: GitHubPlace) {
  const { repo } = place
  for (const { ref, path } of readingsOf(place)) {
    const version = place.commit ?? (ref === "HEAD" ? undefined : ref)
    const response = yield* version ? fetchArchive(repo, version) : fetchDefaultBranch(repo)
    if (!response) continue

    const archive = yield* readArchive(`The archive of ${repo}`, response.bytes)
    const pinned = version && isCommit(version) ? version : undefined
    if (place.commit && archive.commit && archive.commit !== place.commit) {
      const message = `GitHub sent commit ${archive.commit} of ${repo} when asked for ${pinned}. Try again later.`
      return yield* new Refused({ code: "digest-mismatch", message })
    }
    const commit = archive.commit ?? pinned
    const origin = originOf({ kind: "github", location: repo, ref: ref === "HEAD" ? undefined : ref, commit, path })
    const snapshot: Snapshot = {
      tree: { ...archive, name: lastPart(repo) },
      origin,
      archiveBytes: response.bytes.length,
    }
    return snapshot
  }
  const version = place.commit ?? place.ref ?? place.refAndPath?.join("/")
  return yield* notOnGitHub(version ? `${repo} at ${version}` : repo)
})

/** The origin stays GitHub's, so a lock serves someone with a token and someone with git credentials alike. */
const fetchWithGit = Effect.fn("fetchWithGit")(function* ({ repo, ref, commit, path, refAndPath }: GitHubPlace) {
  const { git, token } = yield* GitHub
  if (!git) return yield* new Failed({ code: "unsupported", message: "There is no git here." })
  const url = `${git.url}/${repo}.git`
  const access = { url, location: publicUrl(url), token: git.acceptsToken ? token : undefined }
  const { tree, origin } = yield* fetchGit({ kind: "git", ...access, ref, commit, path, refAndPath })
  const snapshot: Snapshot = { tree, origin: { ...origin, kind: "github", location: repo } }
  return snapshot
})

const opened = ({ tree, origin, archiveBytes }: Snapshot) => narrow(tree, origin, archiveBytes)

/** An archive leaves out `export-ignore` paths. Where it may have, the same commit is read through git. */
const openComplete = Effect.fn("openComplete")(function* (archive: Snapshot) {
  const { tree, origin } = archive
  const isPartial = yield* usesExportIgnore(tree, origin)
  if (!isPartial && !seemsIncomplete(tree, origin)) return yield* opened(archive)
  const whole = yield* Effect.either(fetchWithGit({ ...origin, kind: "github", repo: origin.location }))
  if (Either.isRight(whole)) return yield* opened(whole.right)
  if (!isPartial) return yield* opened(archive)
  const message = `GitHub's archive of ${origin.location} lacks the paths marked export-ignore, and git could not fetch them. ${whole.left.message}`
  if (seemsIncomplete(tree, origin)) return yield* new Failed({ code: "network", message })
  const source: OpenSource = { ...(yield* opened(archive)), warnings: [{ code: "export-ignore", message }] }
  return source
})

/** Tries `x` as a ref, and then as the name of a skill. A ref that was given beside it decides the version. */
const withRefOrSkill = <E, R>(
  { refOrSkill: name, ...place }: GitHubPlace,
  fetch: (place: GitHubPlace) => Effect.Effect<Snapshot, E, R>,
  isNoRef: (error: E) => boolean,
): Effect.Effect<readonly [snapshot: Snapshot, skill?: string | undefined], E, R> =>
  Effect.gen(function* () {
    if (name === undefined || !isRef(name)) return [yield* fetch(place), name]
    const atRef = yield* Effect.catchIf(fetch({ ...place, ref: name }), isNoRef, () => Effect.succeed(undefined))
    if (!atRef) return [yield* fetch(place), name]
    return [place.ref ? yield* fetch(place) : atRef]
  })

/** Without a token, what GitHub does not serve may still be open to the user's git credentials. */
const openWithGit = Effect.fn("openWithGit")(function* (place: GitHubPlace, refusal: SourceError) {
  const { git, token } = yield* GitHub
  if (!git || token || (refusal.code !== "not-found" && refusal.code !== "rate-limited")) return yield* refusal
  const [snapshot, skill] = yield* Effect.mapError(withRefOrSkill(place, fetchWithGit, isNoSuchVersion), (error) => {
    if (error._tag === "Refused") return error
    if (refusal._tag !== "NotFound" || isNoSuchVersion(error)) return refusal
    return new NotFound({ code: "not-found", message: `${refusal.message}\n${error.message}` })
  })
  const source: OpenSource = { ...(yield* opened(snapshot)), skill }
  return source
})

const openRepository = (place: GitHubPlace) =>
  Effect.matchEffect(
    withRefOrSkill(place, downloadArchive, ({ code }) => code === "not-found"),
    {
      onSuccess: ([archive, skill]) =>
        Effect.map(openComplete(archive), (source): OpenSource => ({ ...source, skill })),
      onFailure: (refusal) => openWithGit(place, refusal),
    },
  )

const openRawFile = Effect.fn("openRawFile")(function* (url: string) {
  return yield* openBytes(url, yield* download(url, collectionLimits.archiveBytes), { kind: "url", location: url })
})

export const openGitHub = Effect.fn("openGitHub")(
  function* (place: GitHubPlace) {
    const { repo, refAndPath } = place
    if (place.latestRelease) {
      const release = (yield* askRelease(repo)) ?? (yield* notOnGitHub(`A release of ${repo}`))
      return yield* openRepository({ ...place, ref: release.tag_name })
    }
    const { rawUrl, git } = yield* GitHub
    const file = encodedPath(refAndPath?.join("/") ?? "")
    // A web page may not read archives, but may read single files.
    return yield* Effect.catchIf(
      openRepository(place),
      (error) => error.code === "network" && !git && rawUrl !== undefined && !place.ref && /\.md$/i.test(file),
      () => openRawFile(`${rawUrl}/${repo}/${file}`),
    )
  },
  (open, { token }) => Effect.updateService(open, GitHub, (github) => (token ? { ...github, token } : github)),
)

const fetchAsset = Effect.fn("fetchAsset")(function* ({ repo, tag, asset, url }: GitHubAssetPlace) {
  const { apiUrl, token } = yield* GitHub
  // The plain link costs no API call, but serves only what is public on github.com itself.
  if (!token && apiUrl === publicGitHub.apiUrl) return yield* askGitHub(url)
  const listed = (yield* askRelease(repo, tag))?.assets?.find(({ name }) => name === asset)
  return listed && (yield* askGitHub(listed.url, { accept: "application/octet-stream" }))
})

export const openGitHubAsset = Effect.fn("openGitHubAsset")(function* (place: GitHubAssetPlace) {
  const { bytes } = (yield* fetchAsset(place)) ?? (yield* notOnGitHub(place.url))
  yield* checkHash(place.url, bytes, place.sha256)
  return yield* openBytes(place.url, bytes, originOf({ kind: "url", location: place.url, path: place.path }))
})
