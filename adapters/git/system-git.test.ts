import { existsSync, readdirSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterEach, describe, expect, it, vi } from "vitest"
import { answerGit, gitRepository } from "../../properties/support/git-repository.js"
import { loopback } from "../../properties/support/loopback.js"
import { hasGit } from "../../properties/support/needs.js"
import { opener } from "../../properties/support/open-source.js"
import { scratch } from "../../properties/support/scratch.js"
import { nodeSources } from "../filesystem/node-sources.js"

const { open, fail } = opener(nodeSources())

/** Git's smart HTTP protocol for one repository, at any path. */
const serve = (folder: string, login?: string) =>
  loopback((request, response) => {
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { "www-authenticate": "Basic" }).end()
    }
    answerGit(folder, request, response)
  })

afterEach(() => vi.unstubAllEnvs())

describe.runIf(hasGit())("a git repository", () => {
  it("gives the bytes as committed, whatever attributes and the user's settings say", async () => {
    const { folder, commit } = gitRepository({ "s/a.md": "$Id$\n", "s/b.md": "b\r\n", "s/run": { script: "r" } })
    const attributes = "a.md text eol=crlf ident export-ignore\n"
    const hash = commit({ "s/.gitattributes": attributes, "s/in": { link: "b.md" }, "s/out": { link: "../../x" } })
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(scratch({ config: "[core]\nautocrlf=true\n" }), "config"))
    vi.stubEnv("GIT_OBJECT_DIRECTORY", join(folder, "nowhere"))
    const location = pathToFileURL(folder).href
    const { texts, tree, origin, unsafe } = await open(location)
    expect(texts).toEqual({
      "s/.gitattributes": attributes,
      "s/a.md": "$Id$\n",
      "s/b.md": "b\r\n",
      "s/in": "b\r\n",
      "s/run": "r",
    })
    expect(tree.files.filter(({ executable }) => executable)).toMatchObject([{ path: "s/run" }])
    expect([tree.name, origin, Object.keys(unsafe)]).toEqual([
      basename(folder),
      { kind: "git", location, commit: hash },
      ["s/out"],
    ])
  })

  it("is read at a branch, tag or commit, also after upstream has moved", async () => {
    const repository = gitRepository({ "a/SKILL.md": "first" })
    const { url } = await serve(repository.folder)
    const { origin } = await open(`${url}/team/skills`)
    repository.git("tag", "-a", "v1", "-m", "One")
    repository.commit({ "a/SKILL.md": "second" })
    repository.branch("feature/x", { "a/SKILL.md": "feature" })

    expect((await open({ origin: { ...origin, path: "a" } })).texts).toEqual({ "SKILL.md": "first" })
    expect((await open(`${url}/r.git#feature/x`)).texts).toEqual({ "a/SKILL.md": "feature" })
    for (const ref of ["v1", repository.first.slice(0, 8)]) {
      expect((await open({ typed: repository.folder, ref })).origin).toMatchObject({ ref, commit: repository.first })
    }
    for (const ref of ["nope", "0123456789"]) {
      expect(await fail(`${url}/r.git#${ref}`)).toMatchObject({
        code: "not-found",
        message: expect.stringContaining(ref),
      })
    }
  })

  it("may be plain files on a web server", async () => {
    const { folder, git } = gitRepository({ "SKILL.md": "text" })
    git("update-server-info")
    const { url } = await loopback((request, response) => {
      const path = join(folder, ".git", (request.url ?? "").replace(/^\/r\.git|\?.*/g, ""))
      return existsSync(path) ? response.end(readFileSync(path)) : response.writeHead(404).end()
    })
    expect((await open(`${url}/r.git`)).texts).toEqual({ "SKILL.md": "text" })
    expect((await fail(`${url}/missing.git`)).code).toBe("not-found")
  })

  it("takes credentials from its URL, never asks for them, and never shows them", async () => {
    const { port } = await serve(gitRepository({ "SKILL.md": "text" }).folder, "me:hunter2")
    const address = `127.0.0.1:${port}/r.git`
    expect((await open(`http://me:hunter2@${address}`)).origin.location).toBe(`http://${address}`)
    expect((await fail(`http://you:hunter2@${address}`)).message).toMatch(/^(?!.*hunter2).*Authentication failed/)
    expect((await fail(`http://hunter2@${address}`)).message).toMatch(/^(?!.*hunter2).*prompts disabled/)
  })

  it("is reached at the address that was checked, where addresses are restricted", async () => {
    const { port } = await serve(gitRepository({ "SKILL.md": "text" }).folder)
    const restricted = opener(nodeSources({ privateAddresses: () => true }))
    expect((await restricted.open(`http://localhost:${port}/r.git`)).texts).toEqual({ "SKILL.md": "text" })
  })

  it("is given up when it stalls, leaving no connection or folder behind", async () => {
    const temporary = scratch()
    vi.stubEnv("TMPDIR", temporary)
    let connections = 0
    const { url } = await loopback((request) => {
      connections++
      request.socket.on("close", () => connections--)
    })
    const impatient = opener(nodeSources({ timeouts: { stallMs: 500, totalMs: 500_000 } }))
    expect((await impatient.fail(`${url}/r.git`)).code).toBe("timeout")
    await expect.poll(() => connections).toBe(0)
    expect(readdirSync(temporary)).toEqual([])
  })

  it("needs git, and says so", async () => {
    const { folder } = gitRepository({})
    vi.stubEnv("PATH", scratch())
    expect(await fail(pathToFileURL(folder).href)).toMatchObject({ code: "unsupported" })
  })
})
