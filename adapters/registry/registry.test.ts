import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import { afterAll, describe, expect, it, onTestFinished } from "vitest"
import { writeTarGz } from "../../core/files/archive/write.js"
import { openRuntime, packageFiles } from "../../core/runnable/runtime.fixture.js"
import { freePort } from "../../properties/support/free-port.js"
import { githubStandIn } from "../../properties/support/github.js"
import { loopback } from "../../properties/support/loopback.js"
import { hasGit } from "../../properties/support/needs.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { sandboxLayer } from "../sandbox/layer.js"
import { generateKey } from "./keys.js"
import { publishPackage } from "./publish.js"
import { outcome, serveFolder } from "./registry.fixture.js"

const github = await githubStandIn()
Object.assign(process.env, github.env)
afterAll(github.close)

const newKey = () => outcome(generateKey(join(scratch(), "home", "key.pem")))
const refusal = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) })

const newRegistry = async () => {
  const [out, key] = [scratch(), await newKey()]
  const publish = (files, options = {}) =>
    outcome(
      Effect.provide(publishPackage({ folder: scratch(files), out, key: key.path, ...options }), sandboxLayer(out)),
    )
  const server = await serveFolder(out)
  const { archive } = await publish(packageFiles("acme/a"))
  return { out, key, publish, server, archive, library: openRuntime({ SKILLS_REGISTRY: server.url }) }
}
const versionsIn = async (library) => (await library.runnables()).map(({ manifest }) => manifest.version)

describe("add", () => {
  it("takes the newest version in the range, signed, and pins the key in the same change", async () => {
    const { publish, library } = await newRegistry()
    for (const version of ["1.10.0", "1.2.0", "2.0.0", "3.0.0-beta.1"])
      await publish(packageFiles("acme/a", { version }))
    await library.add({ source: "acme/a@^1" })
    expect(await library.runnables()).toMatchObject([{ signed: true, manifest: { version: "1.10.0" } }])
    const [imported, pinned] = await library.stored()
    expect([imported.type, pinned.type, pinned.change]).toEqual([
      "SkillImported",
      "NamespaceKeyPinned",
      imported.change,
    ])
    await library.add({ source: "acme/a", onConflict: "overwrite" })
    expect(await versionsIn(library)).toEqual(["2.0.0"])
    expect(await library.add({ source: "acme/a@^9" })).toMatchObject(
      refusal("not-found", /^Resolve: .*It has 1.0.0, 1.10.0/),
    )
    expect(await library.add({ source: "acme/b" })).toMatchObject(
      refusal("not-found", /^Resolve: .*Did you mean "acme\/a"/),
    )
  })

  it("takes a variant, from --registry", async () => {
    const { publish, server } = await newRegistry()
    await publish(packageFiles("acme/a:fast"))
    const report = await openRuntime().add({ source: "acme/a:fast@1.0.0", registry: server.url })
    expect(report.skills).toMatchObject([{ name: "acme/a:fast" }])
  })

  it("writes nothing in a dry run, and later uses its cache only while that is sound", async () => {
    const { library, server } = await newRegistry()
    const downloads = () => server.requests.filter(({ url }) => url.endsWith(".tar.gz")).length
    await library.add({ source: "acme/a", dryRun: true })
    expect([readdirSync(library.home), await library.stored()]).toEqual([[], []])
    await library.add({ source: "acme/a" })
    expect((await library.add({ source: "acme/a" })).skills).toMatchObject([{ outcome: "unchanged" }])
    expect(downloads()).toBe(2)
    const cache = join(library.home, "cache/packages")
    writeFileSync(join(cache, readdirSync(cache)[0]), "spoilt")
    expect((await library.add({ source: "acme/a" })).skills).toMatchObject([{ outcome: "unchanged" }])
    expect(downloads()).toBe(3)
  })

  it("refuses a changed package, and one listed as another version", async () => {
    const { library, archive, out } = await newRegistry()
    appendFileSync(archive, "x")
    expect(await library.add({ source: "acme/a" })).toMatchObject(
      refusal("bad-signature", /^Fetch: .*has changed since it was signed/),
    )
    const list = join(out, "packages/acme/index.json")
    writeFileSync(list, readFileSync(list, "utf8").replace("1.0.0", "9.0.0"))
    expect(await library.add({ source: "acme/a" })).toMatchObject(refusal("bad-signature", /^Fetch: .*did not make it/))
    expect([readdirSync(library.home), await library.stored()]).toEqual([[], []])
  })

  it("stops at a changed key until the user pins it", async () => {
    const { library, publish } = await newRegistry()
    await library.add({ source: "acme/a" })
    const { path: key, publicKey } = await newKey()
    expect(await publish(packageFiles("acme/b"), { key })).toMatchObject({ code: "key-changed" })
    await publish(packageFiles("acme/b"), { key, rotate: true })
    expect(await library.add({ source: "acme/b" })).toMatchObject(
      refusal("key-changed", /^Fetch: the key of namespace acme has changed/),
    )
    await library.pinKey({ namespace: "acme", publicKey })
    expect((await library.add({ source: "acme/b" })).skills).toHaveLength(1)
    expect((await library.add({ source: "acme/a" })).skills).toHaveLength(1)
  })

  it("names the path that it cannot write", async () => {
    const { library } = await newRegistry()
    writeFileSync(join(library.home, "cache"), "")
    const error = await library.add({ source: "acme/a" })
    expect(error.message).toContain(`Fetch: Cannot write ${join(library.home, "cache/packages")}`)
    expect(await library.stored()).toEqual([])
  })

  it.runIf(hasGit())("does not turn to GitHub when the registry fails", async () => {
    github.publish("broken/a", packageFiles("broken/a"))
    for (const [status, body] of [
      [500, ""],
      [200, "<html>"],
      [200, '{"name":"broken","registry":"/","publicKey":"x"}'],
    ]) {
      const server = await loopback((_, response) => response.writeHead(status).end(body))
      onTestFinished(server.close)
      expect((await openRuntime({ SKILLS_REGISTRY: server.url }).add({ source: "broken/a" })).message).toMatch(
        /^Resolve: http/,
      )
    }
  })

  it.runIf(hasGit())(
    "turns to GitHub for an unknown namespace or when told to, and shows that as unsigned",
    async () => {
      const { library, out } = await newRegistry()
      github.publish("other/a", packageFiles("other/a", { version: "1.4.0" }))
      github.publish("other/notes", { "SKILL.md": skillText("notes") })
      github.publish("acme/a", packageFiles("acme/a", { version: "0.1.0" }))
      const codes = async (input) =>
        (await library.add({ onConflict: "overwrite", ...input })).warnings.map(({ code }) => code)
      expect(await library.add({ source: "other/a@^2" })).toMatchObject(
        refusal("not-found", /^Resolve: .*is at version 1.4.0/),
      )
      expect(await codes({ source: "other/a@^1" })).toContain("unsigned")
      expect(await codes({ source: "other/notes" })).toEqual([])
      expect(await codes({ source: "acme/a" })).not.toContain("unsigned")
      expect(await codes({ source: "acme/a", registry: "github" })).toContain("unsigned")
      expect(await versionsIn(library)).toEqual(["0.1.0", "1.4.0"])
      rmSync(join(out, "v1"), { recursive: true })
      expect(await codes({ source: "acme/a" })).toContain("namespace-gone")
    },
  )

  it.runIf(hasGit())("finds an exact version on GitHub by its tag", async () => {
    const repo = github.publish("tagged/a", packageFiles("tagged/a"))
    repo.git("tag", "v1.0.0")
    repo.commit(packageFiles("tagged/a", { version: "2.0.0" }))
    const library = openRuntime()
    await library.add({ source: "tagged/a@1.0.0" })
    expect(await versionsIn(library)).toEqual(["1.0.0"])
  })

  it("takes an archive with its manifest in package.json, and no package inside a plugin", async () => {
    const library = openRuntime()
    const { "skills.manifest.json": manifest, "index.js": code } = packageFiles("acme/packed")
    const files = Object.entries({ "package/package.json": `{"skills": ${manifest}}`, "package/index.js": code })
    const bytes = writeTarGz(files.map(([path, text]) => ({ path, executable: false, bytes: Buffer.from(text) })))
    await library.add({ upload: { name: "packed.tgz", bytes } })
    const plugin = { ".claude-plugin/plugin.json": '{"name": "kit"}', "skills/one/SKILL.md": skillText("one") }
    await library.add({ source: scratch({ ...plugin, ...packageFiles("acme/hidden") }) })
    await library.add({ source: scratch({ "SKILL.md": skillText("two"), "package.json": '{"skills": ["./a"]}' }) })
    const kinds = (await library.list()).map(({ name, kind }) => `${kind} ${name}`)
    expect(kinds).toEqual(["runnable acme/packed", "skill one", "skill two"])
  })

  it.each([
    ["#!/bin/sh\r\necho 1\r\n", /CRLF in its #! line/],
    ["\uFEFF#!/bin/sh\necho 1", /byte order mark/],
    ["print(1)", /neither JavaScript nor a program/],
  ])("refuses the entry %j, which could never start", async (run, message) => {
    const source = scratch({ ...packageFiles("acme/a", { entry: "run" }), run })
    expect(await openRuntime().add({ source })).toMatchObject(refusal("invalid-manifest", message))
  })

  it("notifies the runtime, or says how to start one", async () => {
    const runtime = await loopback((_, response) => response.end("{}"))
    onTestFinished(runtime.close)
    const notice = async (port) =>
      (await openRuntime({ SKILLS_RUNTIME_PORT: `${port}` }, { notify: true }).put("acme/a")).warnings.at(-1)
    expect((await notice(runtime.port)).code).toBe("untrusted")
    expect(runtime.requests).toMatchObject([{ url: "/api/v1/reload" }])
    expect(await notice(await freePort())).toMatchObject({
      message: expect.stringMatching(/^Notify: no runtime is running/),
      remedies: [{ operation: "serve" }],
    })
  })
})

describe("publish", () => {
  it("keeps its key private, and never replaces it", async () => {
    const { path } = await newKey()
    expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700])
    expect(await outcome(generateKey(path))).toMatchObject({ code: "not-empty" })
  })

  it("never changes a published version", async () => {
    const { publish, archive } = await newRegistry()
    expect(await publish(packageFiles("acme/a"))).toMatchObject({ archive })
    expect(await publish(packageFiles("acme/a", {}, "() => 2"))).toMatchObject(refusal("name-taken", /Raise "version"/))
  })

  it("refuses a secret or a bad schema, and writes nothing", async () => {
    const { publish, key, out } = await newRegistry()
    const files = packageFiles("new/a")
    expect((await publish({ ...files, "my.pem": readFileSync(key.path) })).message).toMatch(
      /my.pem looks like a secret/,
    )
    expect((await publish({ ...files, ".env": "A=1" })).message).toMatch(/\.env looks like a secret/)
    expect((await publish(packageFiles("new/a", { schema: { input: { type: "text" } } }))).code).toBe(
      "invalid-manifest",
    )
    expect(existsSync(join(out, "packages/new"))).toBe(false)
  })

  it("leaves out a registry that lies in the package's folder", async () => {
    const { publish } = await newRegistry()
    const folder = scratch(packageFiles("acme/a"))
    const options = { folder, out: join(folder, "registry") }
    mkdirSync(options.out)
    const { sha256 } = await publish({}, options)
    expect(await publish({}, options)).toMatchObject({ id: "acme/a", sha256 })
  })
})

it("shows whether a package is signed and trusted", async () => {
  const { library } = await newRegistry()
  await library.add({ source: "acme/a" })
  await library.ready("acme/local")
  expect(await library.show({ name: "acme/a" })).toMatchObject({ signed: true, trusted: false })
  expect(await library.show({ name: "acme/local" })).toMatchObject({ signed: false, trusted: true })
})

it("leaves no archive of a purged package", async () => {
  const { library } = await newRegistry()
  const cache = join(library.home, "cache/packages")
  await library.add({ source: "acme/a" })
  await library.purge({ name: "acme/a", dryRun: true })
  expect(readdirSync(cache)).toHaveLength(1)
  expect(await library.purge({ name: "acme/a" })).toMatchObject({ versions: 1 })
  expect(existsSync(cache)).toBe(false)
})

it("lets a writer install from the library's registry, but pin no key through another", async () => {
  const [{ library }, other] = [await newRegistry(), await newRegistry()]
  const writer = library.withScopes(["write"])
  expect(await writer.add({ source: "acme/a", registry: other.server.url })).toMatchObject(
    refusal("forbidden", /admin/),
  )
  expect(await writer.add({ source: "acme/a" })).toMatchObject({ skills: [{ name: "acme/a" }] })
})
