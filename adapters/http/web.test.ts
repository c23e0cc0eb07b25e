import { createHash } from "node:crypto"
import { createServer, type RequestListener } from "node:http"
import { gzipSync } from "node:zlib"
import { afterEach, describe, expect, it, vi } from "vitest"
import { MiB } from "../../core/files/tree/limits.js"
import { forgeTarGz, forgeZip } from "../../properties/archives/forge.js"
import { loopback, redirectTo, site } from "../../properties/support/loopback.js"
import { hasGit } from "../../properties/support/needs.js"
import { opener } from "../../properties/support/open-source.js"
import { skillText } from "../../properties/support/scratch.js"
import { nodeSources } from "../filesystem/node-sources.js"
import { browserSources } from "./browser-sources.js"
import { isPublicAddress } from "./public-address.js"

const skill = skillText("pdf")
const zip = forgeZip([{ path: "kit/SKILL.md", content: skill }])
const page = "<!DOCTYPE html><title>Sign in</title>"
const sha256 = (bytes: string | Uint8Array) => createHash("sha256").update(bytes).digest("hex")

const endless: RequestListener = (_request, response) => {
  const more = () => response.write(Buffer.alloc(MiB, "a"), (error) => error || more())
  more()
}

afterEach(() => vi.unstubAllEnvs())

describe.each([
  { host: "Node", ...opener(nodeSources()) },
  { host: "plain fetch", ...opener(browserSources()) },
])("a URL through $host", ({ open, fail }) => {
  it("gives a SKILL.md or an archive, after redirects, and records what was typed", async () => {
    const { url } = await site({ "/pdf/SKILL.md": skill, "/kit.zip": zip, "/latest": redirectTo("/kit.zip") })
    const texts = { "SKILL.md": skill }
    expect(await open(`${url}/pdf/SKILL.md`)).toMatchObject({ texts, lone: true, tree: { name: "pdf" } })
    const source = await open(`${url}/latest`)
    expect(source).toMatchObject({
      texts,
      archiveBytes: zip.length,
      origin: { kind: "url", location: `${url}/latest` },
    })
    expect((await open({ origin: source.origin, sha256: sha256(zip) })).texts).toEqual(texts)
    expect((await fail({ origin: source.origin, sha256: sha256("other") })).code).toBe("digest-mismatch")
  })

  it.each([
    ["missing.zip", "not-found", "404"],
    ["busy.zip", "rate-limited", "in 30 seconds"],
    ["broken.zip", "network", "500"],
    ["cut.zip", "network", "Could not fetch"],
    ["circle.zip", "network", "circle.zip"],
    ["page.zip", "invalid-archive", "web page"],
    ["page.md", "invalid-source", "web page"],
    ["page", "invalid-source", "web page"],
    ["endless.md", "too-large", "16 MiB"],
    ["squeezed.md", "too-large", "16 MiB"],
    ["huge.zip", "too-large", "256 MiB"],
  ])("explains %s, without its credentials", async (name, code, words) => {
    const { port } = await site({
      "/busy.zip": (_, response) => response.writeHead(429, { "retry-after": "30" }).end(),
      "/broken.zip": (_, response) => response.writeHead(500).end(),
      "/cut.zip": (_, response) =>
        response.writeHead(200, { "content-length": 99 }).write("PK", () => response.destroy()),
      "/circle.zip": redirectTo("/circle.zip"),
      "/page.zip": page,
      "/page.md": page,
      "/page": page,
      "/endless.md": endless,
      "/squeezed.md": (_, response) =>
        response.setHeader("content-encoding", "gzip").end(gzipSync(Buffer.alloc(17 * MiB))),
      "/huge.zip": (_, response) => response.writeHead(200, { "content-length": 257 * MiB }).write("PK"),
    })
    const error = await fail(`http://user:hunter2@127.0.0.1:${port}/${name}?token=hunter2`)
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) })
    expect(error.message).not.toContain("hunter2")
  })

  it("sends typed credentials to their own origin alone, and records none", async () => {
    const other = await site({ "/a.zip": zip })
    const first = await site({ "/a.zip": redirectTo(`${other.url}/a.zip`) })
    const { origin } = await open(`http://me:p%40ss@127.0.0.1:${first.port}/a.zip?sig=s`)
    expect(first.requests).toMatchObject([
      { url: "/a.zip?sig=s", headers: { authorization: `Basic ${btoa("me:p@ss")}` } },
    ])
    expect([other.requests[0]?.headers.authorization, origin.location]).toEqual([undefined, `${first.url}/a.zip`])
  })
})

it("says CORS in a browser, where a blocked request looks like a failed one", async () => {
  const { url } = await site({ "/a.zip": (request) => request.destroy() })
  const { fail } = opener(browserSources())
  expect((await fail(`${url}/a.zip`)).message).toContain("CORS")
  expect((await fail(`${url}/a.git`)).code).toBe("unsupported")
  expect((await fail("./folder")).code).toBe("invalid-source")
})

describe("Node's client", () => {
  const { open, fail } = opener(nodeSources())

  it.each(["silent", "stalled", "dripping"])("gives up on a %s server", async (name) => {
    const { url } = await site({
      "/silent.zip": () => {},
      "/stalled.zip": (_, response) => response.write("PK"),
      "/dripping.zip": (_, response) => {
        const drip = setInterval(() => response.write("."), 10)
        response.on("close", () => clearInterval(drip))
      },
    })
    const timeouts = name === "dripping" ? { stallMs: 50_000, totalMs: 300 } : { stallMs: 300, totalMs: 500_000 }
    expect((await opener(nodeSources({ timeouts })).fail(`${url}/${name}.zip`)).code).toBe("timeout")
  })

  it("follows no redirect to a file", async () => {
    const { url } = await site({ "/a.md": redirectTo("file:///a.md") })
    expect((await fail(`${url}/a.md`)).code).toBe("invalid-source")
  })

  it("goes through the proxy, except for NO_PROXY", async () => {
    const [origin, proxy] = [await site({ "/a.md": "direct" }), await site({ "/a.md": "proxied" })]
    vi.stubEnv("http_proxy", `127.0.0.1:${proxy.port}`)
    vi.stubEnv("no_proxy", "")
    expect((await open(`${origin.url}/a.md`)).texts).toEqual({ "SKILL.md": "proxied" })
    vi.stubEnv("no_proxy", "127.0.0.1")
    expect((await open(`${origin.url}/a.md`)).texts).toEqual({ "SKILL.md": "direct" })
  })

  it("asks HTTPS_PROXY for a tunnel, and keeps the proxy's password out of messages", async () => {
    const [origin, tunnels] = [await site({}), [] as unknown[]]
    const proxy = createServer().on("connect", ({ url, headers }, socket) => {
      tunnels.push([url, headers["proxy-authorization"]])
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n")
    })
    await new Promise<void>((listening) => proxy.listen(0, "127.0.0.1", listening).unref())
    vi.stubEnv("HTTPS_PROXY", `http://me:hunter2@127.0.0.1:${(proxy.address() as { port: number }).port}`)
    vi.stubEnv("no_proxy", "")
    const { message } = await fail(`https://127.0.0.1:${origin.port}/a.zip`)
    expect(tunnels).toEqual([[`127.0.0.1:${origin.port}`, `Basic ${btoa("me:hunter2")}`]])
    expect(message).toContain("HTTPS_PROXY")
    expect(message).not.toContain("hunter2")
  })
})

describe("without private addresses", () => {
  it.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])("%s is never reached", async (host) => {
    const { port, requests } = await site({ "/a.zip": zip })
    const { fail } = opener(nodeSources({ privateAddresses: false }))
    for (const path of ["a.zip", "a.git", ""])
      expect((await fail(`http://${host}:${port}/${path}`)).code).toBe("forbidden")
    expect((await fail(`git://${host}:${port}/a`)).code).toBe("forbidden")
    expect(requests).toEqual([])
  })

  it.runIf(hasGit())("a redirect is checked like the first request", async () => {
    const inner = await site({ "/a.zip": zip })
    const outer = await loopback((request, response) => {
      allowed = false
      redirectTo(`http://localhost:${inner.port}${request.url}`)(request, response)
    })
    let allowed = true
    const { fail } = opener(nodeSources({ privateAddresses: () => allowed }))
    expect((await fail(`${outer.url}/a.zip`)).code).toBe("forbidden")
    allowed = true
    expect((await fail(`${outer.url}/a.git`)).message).toContain("302")
    expect([outer.requests.length, inner.requests.length]).toEqual([2, 0])
  })

  it("addresses are told apart without connecting", () => {
    const closed = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1"
    const closed6 = ":: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fe80::1 fec0::1 nonsense"
    expect(`${closed} ${closed6}`.split(" ").filter(isPublicAddress)).toEqual([])
    expect(["172.32.0.1", "::ffff:172.32.0.1", "2a00::1"].every(isPublicAddress)).toBe(true)
  })
})

describe("a well-known index", () => {
  const { open, fail } = opener(nodeSources())
  const archive = forgeTarGz([
    { path: "SKILL.md", content: "b" },
    { path: "references/r.md", content: "r" },
  ])
  const a = { name: "a", type: "skill-md", url: "a/SKILL.md", digest: `sha256:${sha256("a")}` }
  const b = { name: "b", type: "archive", url: "/b.tar.gz", digest: `sha256:${sha256(archive)}` }
  const indexPath = "/.well-known/agent-skills/index.json"
  const publish = (...skills: object[]) =>
    site({
      "/": page,
      [indexPath]: JSON.stringify({ skills }),
      "/.well-known/agent-skills/a/SKILL.md": "a",
      "/b.tar.gz": archive,
    })

  it.each(["", "/docs", indexPath])("is found from the site's %j", async (path) => {
    const { url } = await publish(a, b, { name: "c", type: "hologram" })
    const { texts, origin, warnings } = await open(url + path)
    expect(texts).toEqual({ "a/SKILL.md": "a", "b/SKILL.md": "b", "b/references/r.md": "r" })
    expect([origin, warnings.length]).toEqual([{ kind: "well-known", location: url + indexPath }, 1])
  })

  it("reopens one skill without fetching the others", async () => {
    const { url, requests } = await publish(a, b)
    const { texts } = await open({ origin: { kind: "well-known", location: url + indexPath, path: "a" } })
    expect([texts, requests.length]).toEqual([{ "SKILL.md": "a" }, 2])
  })

  it.each([
    ["a wrong digest", "digest-mismatch", [{ ...a, digest: b.digest }]],
    ["no digest", "invalid-source", [{ ...a, digest: undefined }]],
    ["no digest and no url", "invalid-source", [{ name: "a", type: "skill-md" }]],
    ["a name that climbs", "invalid-source", [{ ...a, name: ".." }]],
    ["one name twice", "invalid-source", [a, { ...a, name: "A" }]],
    ["a file that climbs", "invalid-source", [{ name: "a", files: ["../x"] }]],
    ["a local file", "invalid-source", [{ ...a, url: "file:///a.md" }]],
    ["no name", "invalid-source", [{}]],
  ])("is refused for %s", async (_fault, code, skills) => {
    expect((await fail((await publish(...skills)).url)).code).toBe(code)
  })

  it("may be the older kind, on a site that answers every other path with its page", async () => {
    const routes = new Map([
      [
        "/.well-known/skills/index.json",
        `\ufeff${JSON.stringify({ skills: [{ name: "a", files: ["SKILL.md", "b #1.md"] }] })}`,
      ],
      ["/.well-known/skills/a/SKILL.md", "a"],
      ["/.well-known/skills/a/b%20%231.md", "b"],
    ])
    const { url } = await loopback((request, response) => response.end(routes.get(request.url ?? "") ?? page))
    expect((await open(url)).texts).toEqual({ "a/SKILL.md": "a", "a/b #1.md": "b" })
  })
})

it.each([401, 403, 500])("does not report an index that answers %i as absent", async (status) => {
  const { fail } = opener(nodeSources())
  const answer = (_request, response) => response.writeHead(status).end()
  const { url } = await site({ "/": "<html>", "/docs": "<html>", "/.well-known/agent-skills/index.json": answer })
  for (const address of [url, `${url}/docs`]) {
    const message = expect.stringContaining(`index.json answered ${status}`)
    expect(await fail(address)).toMatchObject({ code: "network", message })
  }
})
