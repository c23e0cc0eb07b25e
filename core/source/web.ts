import * as Effect from "effect/Effect"
import { archiveFormat, hasArchiveName, isWebPage } from "../files/archive/format.js"
import { collectionLimits, MiB } from "../files/tree/limits.js"
import { Refused } from "../kernel/errors.js"
import { originOf } from "../kernel/origin.js"
import { decoded, publicUrl } from "./address.js"
import { checkHash } from "./check-hash.js"
import { openGit } from "./git.js"
import { bearerOf, GitHub } from "./github/github-api.js"
import { Http, type HttpResponse, isOk, statusError } from "./http.js"
import { openBytes } from "./open-bytes.js"
import type { WebPlace } from "./place.js"
import { openIndex } from "./well-known.js"

const indexPaths = [".well-known/agent-skills/index.json", ".well-known/skills/index.json"]

/** For an index or a Markdown file, which need not be allowed what an archive is. */
const textLimit = 16 * MiB

const get = Effect.fn("get")(function* (url: string, limit: number) {
  const http = yield* Http
  return yield* http.get(url, { limit, bearer: bearerOf(yield* GitHub) })
})

const startsWith = ({ bytes }: HttpResponse, pattern: RegExp) =>
  pattern.test(new TextDecoder().decode(bytes.subarray(0, 512)))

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
  for (const root of roots) {
    for (const indexPath of indexPaths) {
      const indexUrl = Object.assign(new URL(url), { pathname: root + indexPath, search: "", hash: "" }).href
      const response = yield* get(indexUrl, textLimit)
      if (isIndex(response)) return yield* openIndex(indexUrl, response, path ?? (inside?.split("/")[1] || undefined))
      if (response.status === 429 || response.status >= 500) return yield* statusError(indexUrl, response)
    }
  }
  return undefined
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

/** Opens a URL as the file it names, or else as a repository or a site with an index of skills. */
export const openWeb = Effect.fn("openWeb")(function* (place: WebPlace) {
  const { url, path } = place
  const { pathname } = new URL(url)
  const namesIndex = place.kind === "well-known" || pathname.endsWith("/index.json")
  const namesText = namesIndex || /\.(md|markdown|txt)$/i.test(pathname)
  const namesFile = namesText || hasArchiveName(pathname) || place.sha256 !== undefined

  const response = yield* get(url, namesText ? textLimit : collectionLimits.archiveBytes)
  if (namesFile && !isOk(response)) return yield* statusError(url, response)
  yield* checkHash(url, response.bytes, place.sha256)
  if (namesIndex) return yield* openIndex(url, response, path)
  if (namesFile || isContent(response)) return yield* openFile(place, response)

  if (pathname !== "/" && (yield* isRepository(url))) {
    return yield* openGit({ kind: "git", url, location: publicUrl(url), path })
  }
  const indexed = yield* findIndex(place)
  if (indexed) return indexed
  if (!isOk(response)) return yield* statusError(url, response)
  const what = isWebPage(response.bytes) ? "a web page, not" : "not"
  const message = `${publicUrl(url)} is ${what} a SKILL.md, an archive or a repository, and its site has no /${indexPaths[0]}. Use the link to the raw file.`
  return yield* new Refused({ code: "invalid-source", message })
})
