import * as Either from "effect/Either"
import { Refused } from "../../kernel/errors.js"
import { ANY_ORIGIN, canonicalHost, compilePath, foldCase, parsePattern, type SitePattern } from "./pattern.js"

/** Longer addresses are matched by their beginning, which bounds the time that any pattern can take. */
const MAX_PATH = 2_048
/** Parsing and matching a host take time with the square of its length. */
const MAX_URL = 4_096

/** A page's address as a browser gives it or a person types it. */
export const parsePageUrl = (typed: string): Either.Either<URL, Refused<"invalid-input">> => {
  const text = typed.trim()
  const url = (/^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text) ? text : `https://${text}`).slice(0, MAX_URL)
  const page = URL.canParse(url) ? new URL(url) : undefined
  // A host that was cut short would pass for another.
  return page && (url.length < MAX_URL || `${page.pathname}${page.search}${page.hash}`.length > 1)
    ? Either.right(page)
    : Either.left(
        new Refused({
          code: "invalid-input",
          message: `"${typed.slice(0, 120)}" is not a URL. Give the page's address, such as https://example.com/docs.`,
        }),
      )
}

interface Page {
  readonly scheme: string
  readonly host: string
  readonly port: number
  readonly path: string
}

const pageOf = (url: URL): Page => {
  const path = `${url.pathname}${url.search}${url.hash}`.slice(0, MAX_PATH).replace(/^(?!\/)/, "/")
  const port = Number(url.port || (url.protocol === "http:" ? 80 : 443))
  return { scheme: url.protocol, host: canonicalHost(url), port, path: foldCase(path) }
}

const pathTest = (path: string) => {
  // URLPattern is slow to compile and to run, so it is kept for pages that share the path's literal beginning.
  const literal = (/^[\w/-]*/.exec(path)?.[0] ?? "").replace(/\/$/, "").toLowerCase()
  let compiled: ReturnType<typeof compilePath> | undefined
  return (page: Page) => {
    if (!page.path.startsWith(literal)) return false
    compiled ??= compilePath(path)
    return compiled.test(ANY_ORIGIN + page.path)
  }
}

const pageTest = ({ schemes, host, subdomains, port, path }: SitePattern) => {
  const hasPath = path === undefined ? () => true : pathTest(path)
  return (page: Page) =>
    (subdomains || page.host === host) &&
    (schemes?.includes(page.scheme) ?? true) &&
    (port === undefined || port === page.port) &&
    hasPath(page)
}

/** `a.example.com`, `example.com`, `com` and the empty host of `*`. */
const domainsOf = (host: string) => [...host.split(".").map((_, at, labels) => labels.slice(at).join(".")), ""]

/** Finds the items that have a pattern for a page, in their given order. It tries only the patterns of that host. */
export const siteMatcher = <Item>(items: ReadonlyArray<Item>, patternsOf: (item: Item) => ReadonlyArray<string>) => {
  const byHost = new Map<string, Array<{ order: number; item: Item; test: (page: Page) => boolean }>>()
  items.forEach((item, order) => {
    for (const parsed of patternsOf(item).map(parsePattern)) {
      if (Either.isLeft(parsed)) continue
      const bucket = byHost.get(parsed.right.host) ?? []
      bucket.push({ order, item, test: pageTest(parsed.right) })
      byHost.set(parsed.right.host, bucket)
    }
  })
  return (url: URL): ReadonlyArray<Item> => {
    const page = pageOf(url)
    const found = domainsOf(page.host).flatMap((domain) => byHost.get(domain)?.filter(({ test }) => test(page)) ?? [])
    return [...new Set(found.sort((a, b) => a.order - b.order).map(({ item }) => item))]
  }
}
