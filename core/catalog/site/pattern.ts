import * as Either from "effect/Either"
import { URLPattern } from "urlpattern-polyfill/urlpattern"

/** A checked pattern. A part that is undefined matches anything. */
export interface SitePattern {
  readonly schemes: ReadonlyArray<string> | undefined
  /** In its canonical form; empty for `*`. */
  readonly host: string
  readonly subdomains: boolean
  readonly port: number | undefined
  /** The path, query and fragment, in URLPattern syntax. */
  readonly path: string | undefined
}

const MAX_LENGTH = 512
/** Matching time grows as the length of the URL to the power of this. */
const MAX_INNER_WILDCARDS = 2
const MAX_OPTIONAL_PARTS = 3

const PARTS =
  /^(?:(?<scheme>[a-z][a-z\d+.-]*|\*|http\{s\}\?|http\*):\/\/)?(?<host>\[[^\]]*\]|[^/:?#]*)(?::(?<port>[^/?#]*))?(?<path>[/?#].*)?$/i

/** Hosts and ports are compared directly, so URLPattern sees every page at this one origin. */
export const ANY_ORIGIN = "https://site"

/** Lower case, but for percent escapes, which URLPattern writes in upper case. */
export const foldCase = (path: string) =>
  path.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()).replace(/%[\da-f]{2}/g, (code) => code.toUpperCase())

export const compilePath = (path: string) => new URLPattern(ANY_ORIGIN + foldCase(path))

export const canonicalHost = (url: URL) => url.hostname.toLowerCase().replace(/\.$/, "")

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0

/** Why the regular expression that URLPattern makes of this path could backtrack for long. */
const stallOf = (path: string) => {
  const bare = path.replace(/\\./g, "-")
  if (/[()]/.test(bare)) return "regular-expression groups are not allowed; use * or :name"
  if (/[*}]\+|\}\*|(?<!\/):[\p{ID_Continue}$]+[*+]/u.test(bare)) return "only a whole /:name part may repeat"
  // A :name that fills its segment, and a * at the very end, each have one way to match.
  const inner = bare.replace(/\/:[\p{ID_Continue}$]+(?=\/|$)/gu, "/").replace(/(?<!:[\p{ID_Continue}$]+)\*$/u, "")
  if (count(inner, /:[\p{ID_Continue}$]+\*?|\*/gu) > MAX_INNER_WILDCARDS)
    return `it has more than ${MAX_INNER_WILDCARDS} wildcards before its end, which could stall matching; use /:name for one part of a path`
  if (count(bare, /\?/g) > MAX_OPTIONAL_PARTS) return `it has more than ${MAX_OPTIONAL_PARTS} optional parts`
  return undefined
}

const schemesOf = (scheme = "*") =>
  scheme === "*" ? undefined : /^http[{*]/i.test(scheme) ? ["http:", "https:"] : [`${scheme.toLowerCase()}:`]

/** The parts of a pattern, or what is wrong with it. */
export const parsePattern = (pattern: string): Either.Either<SitePattern, string> => {
  const text = pattern.trim()
  if (text.length > MAX_LENGTH) return Either.left(`it is longer than ${MAX_LENGTH} characters`)
  if (/[\s\p{Cc}]/u.test(text)) return Either.left("it holds a space or a control character")
  const { scheme, host, port = "*", path: typedPath } = PARTS.exec(text)?.groups ?? {}
  if (!host) return Either.left("it names no host")
  const domain = host === "*" ? "" : host.replace(/^\*\./, "")
  if (domain.includes("*")) return Either.left("a host takes * only as its whole first part")
  const isHost = /^(\[.*\]|[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_.-]*)$/u.test(domain)
  if (host !== "*" && (!isHost || domain.includes("..") || !URL.canParse(`https://${domain}`)))
    return Either.left(`"${host}" is not a host name`)
  if (port !== "*" && !(/^\d+$/.test(port) && Number(port) <= 65_535)) return Either.left(`"${port}" is not a port`)
  // People write /** as in a glob. URLPattern reads it as a repeated wildcard, which is exponential.
  const path = typedPath?.replace(/\*{2,}/g, "*").replace(/^(?=[?#])/, "/")
  const stall = path && stallOf(path)
  if (stall) return Either.left(stall)
  return Either.right({
    schemes: schemesOf(scheme),
    host: domain && canonicalHost(new URL(`https://${domain}`)),
    subdomains: domain !== host,
    port: port === "*" ? undefined : Number(port),
    path: path === "/*" ? undefined : path,
  })
}

/**
 * The pattern with each colon inside a part of its path escaped, if it has any. `Talk:Main` reads as `Talk` and
 * a parameter, which is seldom meant.
 */
export const withLiteralColons = (pattern: string): string | undefined => {
  const text = pattern.trim()
  const path = PARTS.exec(text)?.groups?.path ?? ""
  const escaped = path.replace(/(?<![/\\={]):/g, "\\:")
  return escaped === path ? undefined : text.slice(0, -path.length) + escaped
}

/** Why a site pattern is refused, or undefined for a good one. */
export const checkPattern = (pattern: string): string | undefined =>
  parsePattern(pattern).pipe(
    Either.flatMap(({ path = "/" }) =>
      Either.try({
        try: () => compilePath(path),
        catch: () => `its path is not valid URLPattern syntax${withLiteralColons(pattern) ? "; a colon is \\:" : ""}`,
      }),
    ),
    Either.match({
      onRight: () => undefined,
      onLeft: (reason) =>
        `The site pattern "${pattern.slice(0, 120)}" is refused: ${reason}. Write it like example.com, *.example.com or example.com/docs/*.`,
    }),
  )

const spelledOut = (pattern: string) =>
  Either.match(parsePattern(pattern), {
    onRight: (parts) => JSON.stringify(parts).toLowerCase(),
    onLeft: () => pattern,
  })

/** Whether two patterns differ in nothing that matters, such as case or a trailing dot. */
export const samePattern = (a: string, b: string) => spelledOut(a) === spelledOut(b)
