import * as Either from "effect/Either"
import { describe, expect, it } from "vitest"
import { parsePageUrl, siteMatcher } from "./matcher.js"
import { checkPattern, withLiteralColons } from "./pattern.js"

const matches = (pattern, url) =>
  siteMatcher([pattern], (own) => [own])(Either.getOrThrow(parsePageUrl(url))).length > 0

describe("site patterns", () => {
  it.each([
    ["example.com", "https://example.com/a?b#c", "https://www.example.com/"],
    ["example.com", "http://example.com:8080", "https://example.com.evil.org/"],
    ["example.com", "example.com/docs", "https://example.com@evil.org/"],
    ["*.example.com", "https://example.com", "https://evil-example.com"],
    ["*.example.com", "https://a.b.example.com", "https://evil.org/a.example.com"],
    [" Example.COM. ", "https://EXAMPLE.com./", "https://example.org"],
    ["localhost:3000", "localhost:3000/app", "http://localhost:3001"],
    ["example.com:443", "https://example.com", "http://example.com"],
    ["https://example.com", "https://example.com/x", "http://example.com/x"],
    ["http{s}?://example.com:*", "http://example.com:81", "ftp://example.com"],
    ["example.com/docs/*", "https://example.com/Docs/a/b?c", "https://example.com/blog/docs/a"],
    ["example.com/docs/**", "https://example.com/docs/a/b", "https://example.com/docsa"],
    ["example.com/docs{/*}?", "https://example.com/docs", "https://example.com/docs2"],
    ["example.com/docs/:rest*", "https://example.com/docs", "https://example.com/doc"],
    ["github.com/*/*/pull/*", "https://github.com/a/b/pull/1", "https://github.com/a/b/issues/1"],
    ["github.com/:owner/:repo/pull/:n", "https://github.com/a/b/pull/1", "https://github.com/a/b/pull/1/files"],
    ["example.com/watch?v=*", "https://example.com/watch?v=1", "https://example.com/watch"],
    ["example.com/#/inbox/*", "https://example.com/#/inbox/1", "https://example.com/#/sent/1"],
    ["例え.jp/说明/*", "https://xn--r8jz45g.jp/说明/1", "https://例え.jp/other"],
    ["[::1]:8080", "http://[::1]:8080/", "http://[::2]:8080/"],
    ["https://*/admin", "https://any.org/admin", "https://any.org/"],
  ])("%s matches %s and not %s", (pattern, yes, no) => {
    expect(checkPattern(pattern)).toBeUndefined()
    expect([matches(pattern, yes), matches(pattern, no)]).toEqual([true, false])
  })

  it.each([
    ["", "no host"],
    ["/docs/*", "no host"],
    ["two words", "space"],
    ["*example.com", "first part"],
    ["a.*.example.com", "first part"],
    ["a.com,b.com", "not a host name"],
    ["(a+)+.com", "not a host name"],
    ["a..com", "not a host name"],
    ["example.com:http", "not a port"],
    ["example.com:70000", "not a port"],
    ["example.com/(a+)+b", "groups"],
    ["example.com/*+x", "repeat"],
    ["example.com/{a*}*x", "repeat"],
    ["example.com/a:b+/x", "repeat"],
    ["example.com/*a*a*a*a*a*a*b", "wildcards"],
    ["example.com/:a:b:c:d/x", "wildcards"],
    ["example.com/:a*/:b*/:c*", "wildcards"],
    ["example.com/{a}?{a}?{a}?{a}?", "optional"],
    ["example.com/{a", "URLPattern"],
  ])("refuses %s, naming it", (pattern, reason) => {
    expect(checkPattern(pattern)).toContain(`"${pattern}"`)
    expect(checkPattern(pattern)).toContain(reason)
  })

  it("gives each matching item once, in the given order", () => {
    const items = [["*"], ["b.org"], ["www.a.org", "*.a.org"], ["*.org"]]
    expect(siteMatcher(items, (own) => own)(new URL("https://www.a.org"))).toEqual([items[0], items[2], items[3]])
  })

  it("names a URL that is none", () => {
    expect(Either.getOrThrow(Either.flip(parsePageUrl("not a url"))).message).toContain('"not a url" is not a URL')
  })
})

it.each([
  ["wiki.test/Talk:Main", "wiki.test/Talk\\:Main"],
  ["https://wiki.test:8080/Special:*", "https://wiki.test:8080/Special\\:*"],
  ["wiki.test:8080/:page", undefined],
  ["wiki.test/Talk\\:Main", undefined],
])("escapes the colons inside the path of %s", (pattern, literal) => expect(withLiteralColons(pattern)).toBe(literal))
