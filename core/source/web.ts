import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { archiveFormat, hasArchiveName, isWebPage } from "../files/archive/format.js"
import { collectionLimits, MiB } from "../files/tree/limits.js"
import { Refused } from "../kernel/errors.js"
import { originOf } from "../kernel/origin.js"
import { textOf } from "../kernel/text.js"
import { decoded, publicUrl } from "./address.js"
import type { SourceError } from "./errors.js"
import { fetchGit, isNoSuchVersion, openGit } from "./git.js"
import { bearerOf, GitHub } from "./github/github-api.js"
import { checkHash, Http, type HttpResponse, isOk, statusError } from "./http.js"
import { narrow } from "./narrow.js"
import { openBytes } from "./open-bytes.js"
import type { GitPlace, WebPlace } from "./place.js"
import { openIndex } from "./well-known.js"

const indexPaths = [".well-known/agent-skills/index.json", ".well-known/skills/index.json"]

/** For an index or a Markdown file, which need not be allowed what an archive is. */
const textLimit = 16 * MiB

const get = Effect.fn("get")(function* (url: string, limit: number) {
  const http = yield* Http
  return yield* http.get(url, { limit, bearer: bearerOf(yield* GitHub) })
})

const startsWith = ({ bytes }: HttpResponse, pattern: RegExp) => pattern.test(textOf(bytes.subarray(0, 512)))

/** Single-page sites answer every path with their page, so a 200 alone does not make an index. */
const isIndex = (response: HttpResponse) => isOk(response) && startsWith(response, /^\s*\{/)

const isContent = (response: HttpResponse) =>
  isOk(response) && (archiveFormat(response.bytes) !== undefined || startsWith(response, /^\s*---/))

const openFile = ({ url, path }: WebPlace, { bytes }: HttpResponse) => {
  const location = publicUrl(url)
  const { origin, pathname } = new URL(location)
  return openBytes(origin + decoded(pathname), bytes, originOf({ kind: "url", location, path }))
}

/** Looks below the given address, then at the root of its site. */
const findIndex = Effect.fn("findIndex")(function* ({ url, path }: WebPlace) {
  const [below = "", inside] = new URL(url).pathname.split("/.well-known/")
  const roots = new Set([below.replace(/\/?$/, "/"), "/"])
  let refusal: SourceError | undefined
  for (const root of roots) {
    for (const indexPath of indexPaths) {
      const indexUrl = Object.assign(new URL(url), { pathname: root + indexPath, search: "", hash: "" }).href
      const response = yield* get(indexUrl, textLimit)
      if (isIndex(response)) return yield* openIndex(indexUrl, response, path ?? (inside?.split("/")[1] || undefined))
      const { status } = response
      if (isOk(response) || status === 404 || status === 410) continue
      if (status === 401 || status === 429 || status >= 500) return yield* statusError(indexUrl, response)
      // Object stores answer 403 for a file that they lack, so the other places are still worth a look.
      refusal ??= statusError(indexUrl, response)
    }
  }
  return refusal && (yield* refusal)
})

/** Asks as git does, so that a repository is recognised without `.git` and git is not started for anything else. */
const isRepository = Effect.fn("isRepository")(function* (url: string) {
  const probe = new URL(url)
  probe.pathname = probe.pathname.replace(/\/?$/, "/info/refs")
  probe.search = "service=git-upload-pack"
  const { status, header } = yield* get(probe.href, textLimit)
  const type = header("content-type") ?? ""
  return type.startsWith("application/x-git-") || (status === 401 && /^basic/i.test(header("www-authenticate") ?? ""))
})

const kindOf = ({ kind, url, sha256 }: WebPlace) => {
  const { pathname } = new URL(url)
  if (kind === "well-known" || pathname.endsWith("/index.json")) return "index"
  if (/\.(md|markdown|txt)$/i.test(pathname)) return "text"
  if (hasArchiveName(pathname) || sha256 !== undefined) return "file"
  return pathname === "/" ? "site" : "unknown"
}

/** Opens a URL as the file that it names, or as a site with an index. Gives undefined if it is a repository or its page. */
const openOverHttp = Effect.fn("openOverHttp")(function* (place: WebPlace) {
  const { url, path } = place
  const kind = kindOf(place)
  const namesFile = kind !== "site" && kind !== "unknown"

  const response = yield* get(url, kind === "index" || kind === "text" ? textLimit : collectionLimits.archiveBytes)
  if (namesFile && !isOk(response)) return yield* statusError(url, response)
  yield* checkHash(url, response.bytes, place.sha256)
  if (kind === "index") return yield* openIndex(url, response, path)
  if (namesFile || isContent(response)) return yield* openFile(place, response)

  // The page of a repository that git could not reach must not bring in the skills of its host's index.
  if (place.repository?.refAndPath) return undefined
  if (kind === "unknown" && (yield* isRepository(url))) return undefined
  const indexed = yield* findIndex(place)
  if (indexed) return indexed
  if (!isOk(response)) return yield* statusError(url, response)
  const what = isWebPage(response.bytes) ? "a web page, not" : "not"
  const message = `${publicUrl(url)} is ${what} a SKILL.md, an archive or a repository, and its site has no /${indexPaths[0]}. Use the link to the raw file.`
  return yield* new Refused({ code: "invalid-source", message })
})

/** An address that looks like a repository's page, or ends in a ref, may yet be an ordinary file or site. */
const openGitFirst = Effect.fn("openGitFirst")(function* (place: WebPlace, repository: GitPlace) {
  const fetched = yield* Effect.either(fetchGit(repository))
  if (Either.isRight(fetched)) return yield* narrow(fetched.right.tree, fetched.right.origin)
  const gitError = fetched.left
  if (isNoSuchVersion(gitError) || gitError._tag === "Refused" || gitError.code === "timeout") return yield* gitError
  const source = yield* Effect.mapError(openOverHttp(place), (webError) =>
    // A page that git could not follow says more than "this is a web page" does.
    repository.refAndPath || gitError.code === "network" || webError.code === "network" ? gitError : webError,
  )
  return source ?? (yield* gitError)
})

/** Opens a URL as a file, a repository or a site with an index of skills, whichever it is. */
export const openWeb = Effect.fn("openWeb")(function* (place: WebPlace) {
  if (place.repository) return yield* openGitFirst(place, place.repository)
  const { url, path } = place
  const repository: GitPlace = { kind: "git", url: url.replace(/#.*/, ""), location: publicUrl(url), path }
  const source = yield* Effect.either(openOverHttp(place))
  if (Either.isRight(source)) return source.right ?? (yield* openGit(repository))
  if (source.left.code !== "network" || kindOf(place) !== "unknown") return yield* source.left
  // Git may get where plain HTTP does not, by the user's credentials, certificates or `insteadOf`.
  return yield* Effect.mapError(openGit(repository), (error) => (error._tag === "Refused" ? error : source.left))
})
