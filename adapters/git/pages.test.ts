import { pathToFileURL } from "node:url"
import { afterEach, describe, expect, it, vi } from "vitest"
import { answerGit, gitConfig, gitRepository } from "../../properties/support/git-repository.js"
import { loopback, site } from "../../properties/support/loopback.js"
import { hasGit } from "../../properties/support/needs.js"
import { opener } from "../../properties/support/open-source.js"
import { nodeSources } from "../filesystem/node-sources.js"

const canRun = hasGit()

describe.runIf(canRun)("the pages of git hosts", async () => {
  if (!canRun) return
  const { open, fail } = opener(nodeSources())
  const path = "src/my skill"
  const repository = gitRepository({ [`${path}/SKILL.md`]: "trunk" })
  const commit = repository.branch("feature/x", { [`${path}/SKILL.md`]: "feature" })
  repository.branch("both", { [`${path}/SKILL.md`]: "branch" })
  repository.git("tag", "both", commit)
  repository.git("tag", "feature", repository.first)
  const { url } = await loopback((request, response) => answerGit(repository.folder, request, response))

  const insteadOf = (address) => {
    const settings = gitConfig({ [`url.${pathToFileURL(repository.folder)}.insteadOf`]: address })
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value)
  }
  afterEach(() => vi.unstubAllEnvs())

  it.each([
    ["/g/sub/r/-/tree/feature/x/src/my%20skill?ref_type=heads", "/g/sub/r.git"],
    ["/g/r/-/tree/feature%2Fx/src/my%20skill/", "/g/r.git"],
    ["/w/r/src/feature/x/src/my%20skill/", "/w/r.git"],
    [`/w/r/src/${commit}/src/my%20skill?at=feature%2Fx`, "/w/r.git"],
    ["/org/project/_git/r?path=%2Fsrc%2Fmy+skill&version=GBfeature/x&_a=contents", "/org/project/_git/r"],
    ["/o/r/src/branch/feature/x/src/my%20skill", "/o/r.git"],
    ["/gitea/o/r/src/branch/feature/x/src/my%20skill", "/gitea/o/r.git"],
    ["/o/r/tree/feature/x/src/my%20skill#readme", "/o/r.git"],
  ])("opens the folder at %s, and again from its origin", async (page, root) => {
    const { origin, texts } = await open(url + page)
    expect(origin).toEqual({ kind: "git", location: url + root, ref: "feature/x", commit, path })
    expect([texts, (await open({ origin })).texts]).toEqual([{ "SKILL.md": "feature" }, { "SKILL.md": "feature" }])
  })

  it.each([
    ["/g/r/-/blob/feature/x/src/my%20skill/SKILL.md#L3", "feature"],
    ["/o/r/blob/feature/x/src/my%20skill/SKILL.md", "feature"],
    ["/o/r/tree/HEAD/src/my%20skill", "trunk"],
    [`/o/r/src/commit/${commit}/src/my%20skill`, "feature"],
    ["/o/r/src/tag/both/src/my%20skill", "feature"],
    ["/o/r/src/branch/both/src/my%20skill", "branch"],
    ["/g/r/-/tree/both/src/my%20skill?ref_type=heads", "branch"],
    ["/o/p/_git/r?path=/src/my skill/SKILL.md&version=GBboth", "branch"],
    ["/o/p/_git/r?path=/src/my skill&version=GTboth", "feature"],
    ["/o/p/_git/r?path=/src/my skill", "trunk"],
  ])("reads %s at the version that it shows", async (page, text) => {
    const { origin, texts } = await open(url + page)
    const atItsRef = await open({ origin: { ...origin, commit: undefined } })
    expect([texts, atItsRef.texts]).toEqual([{ "SKILL.md": text }, { "SKILL.md": text }])
  })

  it("lets a given ref replace the page's, and keeps the page's folder", async () => {
    const { origin } = await open({ typed: `${url}/o/r/tree/feature/x/src`, ref: "trunk" })
    expect(origin).toMatchObject({ ref: "trunk", commit: repository.first, path: "src" })
  })

  it("takes a ref after an address without .git", async () => {
    expect((await open(`${url}/r#feature/x`)).origin).toEqual({
      kind: "git",
      location: `${url}/r`,
      ref: "feature/x",
      commit,
    })
  })

  it.each([
    ["/r#nope", "nope"],
    ["/o/r/tree/nope/src", "nope"],
    ["/g/r/-/tree/trunk/docs", "docs"],
  ])("says what is missing in %s", async (page, word) => {
    expect(await fail(url + page)).toMatchObject({ code: "not-found", message: expect.stringContaining(word) })
  })

  it("follows the user's insteadOf", async () => {
    const unreachable = await loopback((request) => request.destroy())
    insteadOf(`${unreachable.url}/o/r`)
    expect((await open(`${unreachable.url}/o/r`)).origin).toMatchObject({ kind: "git", commit: repository.first })
    insteadOf(`${unreachable.url}/g/r.git`)
    expect((await open(`${unreachable.url}/g/r/-/tree/feature/x`)).origin).toMatchObject({ commit })
  })

  it("still reads an ordinary site whose address only looks like a repository's", async () => {
    const plain = await site({
      "/a/b/src/pdf/SKILL.md": "text",
      "/docs": "<html>",
      "/.well-known/skills/index.json": JSON.stringify({ skills: [{ name: "a" }] }),
      "/.well-known/skills/a/SKILL.md": "listed",
    })
    expect((await open(`${plain.url}/a/b/src/pdf/SKILL.md`)).texts).toEqual({ "SKILL.md": "text" })
    expect((await open(`${plain.url}/docs#install`)).texts).toEqual({ "a/SKILL.md": "listed" })
    expect((await fail(`${plain.url}/o/r/tree/main/a`)).code).toBe("not-found")
  })
})
