import * as Either from "effect/Either"
import { hasArchiveName } from "../files/archive/format.js"
import { pathProblem } from "../files/tree/path.js"
import { Failed, Misused, Refused } from "../kernel/errors.js"
import { ORIGIN_KINDS, type Origin } from "../kernel/origin.js"
import { decoded, parseUrl, publicUrl, redacted } from "./address.js"
import { isGitHubPage, parseGitHubUrl, parseShorthand } from "./github/parse-github.js"
import { parsePage } from "./parse-page.js"
import { type GitPlace, isCommit, isRef, type Place } from "./place.js"

const maxLength = 4096

const invalid = (typed: string, fault: string) => {
  const subject = JSON.stringify(redacted(typed).slice(0, 200))
  const message = `${subject} ${fault}. Give a file, a folder, a URL, a git URL or owner/repo.`
  return Either.left(new Refused({ code: "invalid-source", message }))
}

const gitProtocols = ["https:", "http:", "ssh:", "git:", "file:"]

/** `user@host:path`. Neither user, host nor path may look like an option. */
const scpAddress = /^\w[\w.-]*@(\w[\w.-]*|\[[0-9a-f:]+\]):(?![-:])\S+$/i

const gitPlace = (text: string): GitPlace | undefined => {
  const [address = "", fragment = ""] = text.split("#")
  const ref = decoded(fragment) || undefined
  if (scpAddress.test(address)) return { kind: "git", url: address, location: address, ref }
  const url = parseUrl(address)
  if (!url || !gitProtocols.includes(url.protocol)) return undefined
  const plainHost = /^(\w[\w.-]*|\[[0-9a-f:]+\])$/i.test(url.hostname) && !decoded(url.username).startsWith("-")
  return plainHost || url.protocol === "file:"
    ? { kind: "git", url: url.href, location: publicUrl(url), ref }
    : undefined
}

const urlPlace = (text: string, ref: string | undefined): Place | undefined => {
  const url = parseUrl(text)
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return gitPlace(text)
  if (isGitHubPage(url)) return parseGitHubUrl(url)
  const isFile = hasArchiveName(url.pathname) || /\.(md|json)$/i.test(url.pathname)
  const whole = gitPlace(text)
  const page = whole && parsePage(url)
  if (page) return page.certain || ref ? page.repository : { kind: "url", url: url.href, repository: page.repository }
  if (/\.git\/?$/.test(url.pathname) || (ref && !isFile)) return whole
  // What follows `#` is a ref if this is a repository, and an anchor if it is a site.
  const mayBeRef = !isFile && url.pathname !== "/" && isRef(whole?.ref ?? "")
  return { kind: "url", url: url.href, repository: mayBeRef ? whole : undefined }
}

const placeOf = (text: string, ref: string | undefined): Place | undefined => {
  if (text.startsWith("github:")) return parseShorthand(text.slice("github:".length))
  if (text.startsWith("git+") && text.includes("://")) return gitPlace(text.slice("git+".length))
  if (/^[a-z][\w+.-]+:(\/\/|:)/i.test(text)) return urlPlace(text, ref)
  if (/^(www\.)?github\.com\//i.test(text)) return urlPlace(`https://${text}`, ref)
  if (/^[^/\\]+@[^/\\]+:/.test(text)) return gitPlace(text)
  // `skills/pdf.zip` is a mistyped file far more often than a repository.
  const looksLikeFile = text.includes("\\") || /^[^/]*\/[^/]*\.(md|zip|tgz|gz)$/i.test(text)
  return (looksLikeFile ? undefined : parseShorthand(text)) ?? { kind: "path", location: text }
}

const withRef = (place: Place, ref: string): Place | undefined => {
  if (place.kind === "github") return { ...place, ref, latestRelease: undefined }
  if (place.kind === "git") return { ...place, ref, commit: undefined, refType: place.refAndPath && place.refType }
  return place.kind === "path" ? { ...place, ref } : undefined
}

/** What was typed and what a lock file or marketplace holds are checked alike: both reach URLs and git's arguments. */
const checked = (subject: string, place: Place): Either.Either<Place, Refused<"invalid-source" | "unsafe-path">> => {
  if ("repository" in place && place.repository) return Either.map(checked(subject, place.repository), () => place)
  const name = "refOrSkill" in place ? place.refOrSkill : undefined
  if (name !== undefined && !isRef(name.replaceAll(" ", "-"))) {
    return invalid(subject, "has a name after its @ that is neither a ref nor a skill's")
  }
  const refs = ["ref" in place ? place.ref : undefined, "tag" in place ? place.tag : undefined]
  const badRef = refs.find((ref) => ref !== undefined && !isRef(ref))
  if (badRef !== undefined) return invalid(subject, "has a ref that cannot name a branch, tag or commit")
  if ("commit" in place && place.commit !== undefined && !isCommit(place.commit)) {
    return invalid(subject, "has a commit that is not a full hash")
  }
  const paths = [
    "path" in place ? place.path : undefined,
    "refAndPath" in place ? place.refAndPath?.join("/") : undefined,
  ]
  const problem = paths.map((path) => path && pathProblem(path)).find(Boolean)
  return problem ? invalid(subject, `has a path that ${problem}`) : Either.right(place)
}

/** Reads what the user typed, by its form alone. A host with files first looks whether it names one. */
export const parseSource = (
  typed: string,
  ref?: string,
): Either.Either<Place, Refused<"invalid-source" | "unsafe-path"> | Misused> => {
  const text = typed.trim()
  if (text === "") return invalid(text, "is empty")
  if (text.length > maxLength || /[\p{Cc}\p{Cs}]/u.test(text))
    return invalid(text.replace(/\s/g, ""), "is not an address")
  const place = placeOf(text, ref)
  if (!place) return invalid(text, "is not an address that can be read")
  const versioned = ref ? withRef(place, ref) : place
  if (versioned) return checked(text, versioned)
  const message = `A ref picks a version of a repository, and ${redacted(text)} is a file. Leave the ref out.`
  return Either.left(new Misused({ code: "usage", message }))
}

const recordedPlace = ({ kind, location, ref, commit, path }: Origin, sha256?: string): Place | undefined => {
  if (kind === "path") return { kind, location }
  if (kind === "github") {
    return parseShorthand(location)?.repo === location ? { kind, repo: location, ref, commit, path } : undefined
  }
  if (kind === "git") {
    const place = gitPlace(location)
    return place && { ...place, ref, commit, path }
  }
  const url = parseUrl(location)
  if (!url || !/^https?:$/.test(url.protocol) || (kind !== "url" && kind !== "well-known")) return undefined
  const onGitHub = isGitHubPage(url) ? parseGitHubUrl(url) : undefined
  // A hash is of the bytes at this very URL, not of another archive of the same commit.
  if (onGitHub?.kind === "github" && !sha256) return { ...onGitHub, path }
  return onGitHub?.kind === "github-asset" ? { ...onGitHub, path, sha256 } : { kind, url: url.href, path, sha256 }
}

/** Where a recorded origin is read again. */
export const placeOfOrigin = (
  origin: Origin,
  sha256?: string,
): Either.Either<Place, Refused<"invalid-source" | "unsafe-path"> | Failed> => {
  const { kind } = origin
  if (!ORIGIN_KINDS.some((known) => known === kind)) {
    const message = `${redacted(origin.location)} is a source of the kind ${JSON.stringify(kind)}, which only a newer Skillbook can fetch. Upgrade Skillbook.`
    return Either.left(new Failed({ code: "newer-data", message, facts: { kind } }))
  }
  const place = recordedPlace(origin, sha256)
  if (!place) return invalid(origin.location, `cannot be fetched again as a source of the kind "${kind}"`)
  const problem = origin.path && pathProblem(origin.path)
  return problem ? invalid(origin.location, `has a path that ${problem}`) : checked(origin.location, place)
}
