import type { Origin } from "../../kernel/origin.js"
import { decoded, parseUrl } from "../../source/address.js"

/** What a policy calls the sources that have no address. */
export const SOURCE_WORDS = ["local", "upload", "own", "unknown"]

export const isAbsolute = (location: string): boolean => /^(?:[a-z]:)?[/\\]/i.test(location)

const partsOf = (path: string): ReadonlyArray<string> => {
  const parts: Array<string> = []
  for (const part of path.normalize().toLowerCase().split(/[/\\]/)) {
    if (part === "..") parts.pop()
    else if (part !== "" && part !== ".") parts.push(part.replace(/(?<=.)\.git$/, ""))
  }
  return parts
}

const localName = (path: string) => `/${partsOf(path).join("/")}`

const withoutRef = (parts: ReadonlyArray<string>) => parts.slice(parts[0] === "refs" ? 3 : 1)

/** GitHub serves one repository from several hosts, and at addresses that hold a ref. */
const onGitHub = (host: string, parts: ReadonlyArray<string>) => {
  if (host === "api.github.com" && parts[0] === "repos") return parts.slice(1)
  const [repository, rest] = [parts.slice(0, 2), parts.slice(2)]
  if (host === "raw.githubusercontent.com") return [...repository, ...withoutRef(rest)]
  if (!/^(?:(?:www|ssh|codeload)\.)?github\.com$/.test(host)) return undefined
  return /^(?:tree|blob|raw)$/.test(rest[0] ?? "") ? [...repository, ...withoutRef(rest.slice(1))] : parts
}

/** A URL, or git's `user@host:path`, as `host/path`. */
export const addressName = (address: string): string | undefined => {
  const url = parseUrl(address.replace(/^git\+/, "").replace(/^([^/@]+@(?:\[.*?\]|[^/:]+)):/, "ssh://$1/"))
  if (!url) return undefined
  if (url.protocol === "file:") return localName(decoded(url.pathname))
  const [host, parts] = [decoded(url.hostname).toLowerCase().replace(/\.$/, ""), partsOf(decoded(url.pathname))]
  const repository = onGitHub(host, parts)
  if (repository) return ["github.com", ...repository].join("/")
  return host ? [url.port ? `${host}:${url.port}` : host, ...parts].join("/") : undefined
}

/** The one spelling of an origin that patterns are matched against. A relative path starts at `folder`. */
export const sourceName = ({ kind, location, path = "" }: Origin, folder = ""): string => {
  if (kind === "upload") return "upload"
  const root =
    kind === "github"
      ? ["github.com", ...partsOf(location)].join("/")
      : isAbsolute(location)
        ? localName(location)
        : kind === "path"
          ? localName(`${folder}/${location}`)
          : addressName(location)
  return root === undefined ? "unknown" : [root, ...partsOf(path)].join("/")
}

/** Matches a whole sequence, going back to the last wildcard only, so no pattern takes long. */
const fits = (
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  wildcard: string,
  same: (wanted: string, item: string, at: number) => boolean,
) => {
  let [next, at, afterWildcard, resumeAt] = [0, 0, -1, 0]
  while (at < items.length) {
    const wanted = pattern[next]
    if (wanted === wildcard) [afterWildcard, resumeAt] = [++next, at]
    else if (wanted !== undefined && same(wanted, items[at] ?? "", at)) [next, at] = [next + 1, at + 1]
    else if (afterWildcard < 0) return false
    else [next, at] = [afterWildcard, ++resumeAt]
  }
  while (pattern[next] === wildcard) next++
  return next === pattern.length
}

const fitsPart = (wanted: string, part: string) => fits(wanted, part, "*", (a, b) => a === b)

/** A pattern covers what it names and all below it. A host without a port stands for every port. */
export const covers = (pattern: string, source: string): boolean =>
  pattern === "local"
    ? source.startsWith("/")
    : fits(
        [...pattern.split("/"), "**"],
        source.split("/"),
        "**",
        (wanted, part, at) => fitsPart(wanted, part) || (at === 0 && fitsPart(wanted, part.replace(/:\d+$/, ""))),
      )

/** A pattern as it was typed, spelt as sources are. Undefined if it could name none. */
export const patternName = (typed: string, folder: string): string | undefined => {
  if (isAbsolute(typed) || /^\.\.?(?:[/\\]|$)/.test(typed)) return sourceName({ kind: "path", location: typed }, folder)
  if (/[\s,;#?{}!"'“”‘’]|^~/.test(typed)) return undefined
  if (SOURCE_WORDS.includes(typed)) return typed
  const text = typed.replace(/^github:\/?/, "github.com/")
  if (/^[\w+]+:\/\/|^[^/@]+@[^/]*:/.test(text) && !/:\*(?:\/|$)/.test(text.replace(/^[^/@]+@.*/, ""))) {
    return addressName(text)
  }
  const [host = "", ...parts] = partsOf(text.replace(/^[\w+]+:\/\//, ""))
  // A ref after `@` is no part of a source.
  if (parts.some((part) => /.@/.test(part))) return undefined
  const repository = onGitHub(host, parts)
  if (repository) return ["github.com", ...repository].join("/")
  const isHost = /^(?:[^:@]+|\[.+\])(?::[\d*]+)?$/.test(host) && /[.:]|^\*+$|^localhost$/.test(host)
  return isHost ? [host, ...parts].join("/") : undefined
}
