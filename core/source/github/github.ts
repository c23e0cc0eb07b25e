import * as Effect from "effect/Effect"
import { readArchive } from "../../files/archive/read.js"
import { collectionLimits } from "../../files/tree/limits.js"
import { lastPart } from "../../files/tree/path.js"
import { Refused } from "../../kernel/errors.js"
import { originOf } from "../../kernel/origin.js"
import { encodedPath } from "../address.js"
import { checkHash } from "../check-hash.js"
import { download } from "../http.js"
import { narrow } from "../narrow.js"
import { openBytes } from "../open-bytes.js"
import { type GitHubAssetPlace, type GitHubPlace, isCommit, isRef } from "../place.js"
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

const maxBranchParts = 8

/** The ways to read a place as a ref and a path. Git cannot have both `a` and `a/b` as branches, so one fits at most. */
const readings = ({ ref, path, refAndPath: parts }: GitHubPlace) => {
  if (!parts) return [{ ref, path }]
  if (ref) {
    const refParts = `${parts.join("/")}/`.startsWith(`${ref}/`) ? ref.split("/").length : 1
    return [{ ref, path: parts.slice(refParts).join("/") }]
  }
  return parts
    .slice(0, maxBranchParts)
    .map((_, last) => ({ ref: parts.slice(0, last + 1).join("/"), path: parts.slice(last + 1).join("/") }))
}

const openRepository = Effect.fn("openRepository")(function* (place: GitHubPlace) {
  const { repo } = place
  for (const { ref, path } of readings(place)) {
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
    return yield* narrow({ ...archive, name: lastPart(repo) }, origin, response.bytes.length)
  }
  const version = place.commit ?? place.ref ?? place.refAndPath?.join("/")
  return yield* notOnGitHub(version ? `${repo} at ${version}` : repo)
})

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
    const { rawUrl } = yield* GitHub
    const file = encodedPath(refAndPath?.join("/") ?? "")
    return yield* Effect.catchIf(
      openRepository(place),
      (error) => error.code === "network" && rawUrl !== undefined && !place.ref && /\.md$/i.test(file),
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
