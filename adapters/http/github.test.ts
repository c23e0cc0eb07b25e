import { afterEach, beforeEach, describe, expect, it, vi } from "vitest"
import { within } from "../../core/kernel/origin.js"
import { forgeZip } from "../../properties/archives/forge.js"
import { githubStandIn } from "../../properties/support/github.js"
import { site } from "../../properties/support/loopback.js"
import { hasGit } from "../../properties/support/needs.js"
import { opener } from "../../properties/support/open-source.js"
import { nodeSources } from "../filesystem/node-sources.js"
import { browserSources } from "./browser-sources.js"

const canRun = hasGit()

describe.runIf(canRun)("GitHub", async () => {
  // A skipped suite is still read, and this one makes its repositories as it is.
  if (!canRun) return
  const { open, fail } = opener(nodeSources())
  const github = await githubStandIn()
  const releases = { v1: { "kit.zip": forgeZip([{ path: "SKILL.md", content: "asset" }]) } }
  const repository = github.publish("o/r", { "skills/a/SKILL.md": "trunk", "README.md": "hello" }, { releases })
  const feature = repository.branch("feature/x", { "skills/a/SKILL.md": "feature" })
  repository.git("tag", "v1", feature)
  github.publish("o/secret", { "SKILL.md": "secret" }, { private: true, releases })

  beforeEach(() => {
    for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value)
    Object.assign(github.state, { rateLimited: false, knowsHead: true, needsSignOn: false })
    github.api.requests.length = 0
    github.web.requests.length = 0
  })
  afterEach(() => vi.unstubAllEnvs())

  const page = "https://github.com/o/r"
  const whole = (text: string) => ({ "README.md": "hello", "skills/a/SKILL.md": text })

  it.each([
    ["o/r", whole("trunk"), { commit: repository.first }],
    [`${page}.git`, whole("trunk"), { commit: repository.first }],
    ["o/r/skills/a#feature/x", { "SKILL.md": "feature" }, { ref: "feature/x", commit: feature, path: "skills/a" }],
    [
      `${page}/tree/feature/x/skills`,
      { "a/SKILL.md": "feature" },
      { ref: "feature/x", commit: feature, path: "skills" },
    ],
    [
      `${page}/blob/v1/skills/a/SKILL.md`,
      { "SKILL.md": "feature" },
      { ref: "v1", commit: feature, path: "skills/a/SKILL.md" },
    ],
    [`${page}/archive/refs/heads/feature/x.zip`, whole("feature"), { ref: "feature/x", commit: feature }],
    [`${page}/releases/tag/v1`, whole("feature"), { ref: "v1", commit: feature }],
    [`${page}/commit/${feature}`, whole("feature"), { ref: feature, commit: feature }],
  ])("opens %s at its commit, spending no API call", async (typed, texts, origin) => {
    const source = await open(typed)
    expect([source.texts, source.origin]).toEqual([texts, { kind: "github", location: "o/r", ...origin }])
    expect([github.api.requests, github.web.requests]).toEqual([[], []])
  })

  it("opens the latest release and its assets", async () => {
    expect((await open(`${page}/releases/latest`)).origin).toMatchObject({ ref: "v1", commit: feature })
    for (const link of ["download/v1/kit.zip", "latest/download/kit.zip"]) {
      const { origin } = await open(`${page}/releases/${link}`)
      expect((await open({ origin })).texts).toEqual({ "SKILL.md": "asset" })
    }
  })

  it("asks for the default branch where HEAD is not served", async () => {
    github.state.knowsHead = false
    expect(await open("o/r")).toMatchObject({ tree: { name: "r" }, texts: whole("trunk") })
  })

  it("reopens a recorded commit after upstream has moved", async () => {
    const moving = github.publish("o/moving", { "a/SKILL.md": "old" })
    const origin = within((await open("o/moving")).origin, "a")
    const commit = moving.commit({ "a/SKILL.md": "new" })
    expect((await open({ origin })).texts).toEqual({ "SKILL.md": "old" })
    expect(await open({ origin: { ...origin, commit: undefined } })).toMatchObject({
      texts: { "SKILL.md": "new" },
      origin: { commit },
    })
  })

  it.each([
    ["o/secret", "GITHUB_TOKEN"],
    ["o/typo", "no file or folder o/typo"],
    ["o/r#nope", "o/r at nope"],
    ["o/r/skills/b", "skills/b"],
    [`${page}/releases/download/v1/other.zip`, "other.zip"],
  ])("says what is missing in %s", async (typed, words) => {
    expect(await fail(typed)).toMatchObject({ code: "not-found", message: expect.stringContaining(words) })
  })

  it("opens a private repository with GITHUB_TOKEN, which no other site is sent", async () => {
    vi.stubEnv("GITHUB_TOKEN", `${github.token}\n`)
    expect((await open("o/secret")).texts).toEqual({ "SKILL.md": "secret" })
    expect((await open("https://github.com/o/secret/releases/download/v1/kit.zip")).texts).toEqual({
      "SKILL.md": "asset",
    })
    const other = await site({ "/a.md": "a" })
    await open(`${other.url}/a.md`)
    expect(other.requests[0]?.headers).not.toHaveProperty("authorization")
  })

  it("takes a token from the URL without recording it, and says when one is refused", async () => {
    const { origin } = await open(`https://x:${github.token}@github.com/o/secret`)
    expect(JSON.stringify(origin)).not.toContain(github.token)
    for (const token of ["hunter2", "hunter2\nmore"]) {
      vi.stubEnv("GITHUB_TOKEN", token)
      expect((await fail("o/secret")).message).toMatch(/^(?!.*hunter2).*token/s)
    }
  })

  it("takes GH_TOKEN too, after GITHUB_TOKEN", async () => {
    vi.stubEnv("GH_TOKEN", github.token)
    expect((await open("o/secret")).texts).toEqual({ "SKILL.md": "secret" })
    vi.stubEnv("GITHUB_TOKEN", "expired")
    expect((await fail("o/secret")).message).toContain("refused the token")
  })

  const logIn = () => {
    for (const [name, value] of Object.entries(github.gitLogin)) vi.stubEnv(name, value)
  }

  it("opens a private repository with git's credentials, also while the API is rate limited", async () => {
    const secret = github.publish("o/team", { "a/SKILL.md": "trunk" }, { private: true })
    const commit = secret.branch("feature/x", { "a/SKILL.md": "feature" })
    logIn()
    const source = await open("https://github.com/o/team/tree/feature/x/a")
    expect(source.origin).toEqual({ kind: "github", location: "o/team", ref: "feature/x", commit, path: "a" })
    expect((await open({ origin: source.origin })).texts).toEqual({ "SKILL.md": "feature" })
    expect(await open("o/team@feature/x")).toMatchObject({ origin: { commit }, skill: undefined })
    expect(await open("o/team@a")).toMatchObject({ origin: { commit: secret.first }, skill: "a" })
    github.state.rateLimited = true
    expect((await open("o/team")).texts).toEqual({ "a/SKILL.md": "trunk" })
  })

  it("reads what follows @ as a ref if there is one, and otherwise as a skill", async () => {
    expect(await open("o/r@v1")).toMatchObject({ origin: { ref: "v1" }, skill: undefined })
    expect(await open("o/r@a")).toMatchObject({ texts: whole("trunk"), skill: "a" })
    expect(await open({ typed: "o/r@a", ref: "v1" })).toMatchObject({ texts: whole("feature"), skill: "a" })
    expect(await open({ typed: "o/r@v1", ref: "trunk" })).toMatchObject({ texts: whole("trunk"), skill: undefined })
    expect(github.web.requests).toEqual([])
  })

  const skills = { "skills/a/SKILL.md": "a", "skills/b/SKILL.md": "b", "skills/b/notes.md": "n" }

  it.each([
    { ".gitattributes": "skills export-ignore\n" },
    { ".gitattributes": "/skills/b -diff export-ignore\r\n" },
    { "skills/b/.gitattributes": "notes.md export-ignore\n" },
    { ".gitattributes": "/skills/b export-ignore\n.gitattributes export-ignore\n" },
    { "skills/.gitattributes": "* export-ignore\n" },
  ])("reads through git what %j keeps out of the archive", async (attributes) => {
    const { first } = github.publish("o/lean", { ...skills, ...attributes })
    const { texts, origin, warnings } = await open("o/lean")
    expect([texts, warnings]).toEqual([{ ...skills, ...attributes }, []])
    expect(origin).toEqual({ kind: "github", location: "o/lean", commit: first })
    expect((await open({ origin: within(origin, "skills/b") })).texts).toMatchObject({ "notes.md": "n" })
  })

  it("gives git the token for a private repository, and says what is lacking where there is no git", async () => {
    github.publish("o/lean", { ...skills, ".gitattributes": "/skills/b export-ignore\n" }, { private: true })
    vi.stubEnv("GH_TOKEN", github.token)
    expect((await open("o/lean")).texts).toMatchObject(skills)
    const page = opener(
      browserSources({ apiUrl: github.api.url, codeloadUrl: github.codeload.url, token: github.token }),
    )
    expect((await page.open("o/lean")).warnings).toMatchObject([{ code: "export-ignore" }])
    expect((await page.fail("o/lean/skills/b")).message).toContain("export-ignore")
  })

  it("says how to authorize a token or key for single sign-on", async () => {
    github.state.needsSignOn = true
    logIn()
    expect((await fail("o/secret")).message).toMatch(/SAML.*Authorize/)
    vi.stubEnv("GH_TOKEN", github.token)
    expect((await fail("o/secret")).message).toMatch(/SAML.*authorize.*sso\?authorization_request=A1/)
  })

  it("says when a rate limit ends", async () => {
    github.state.rateLimited = true
    const message = expect.stringMatching(/2033-05-18T03:33:20.*GITHUB_TOKEN/)
    expect(await fail(`${page}/releases/latest`)).toMatchObject({ code: "rate-limited", message })
  })

  it("works on plain fetch, and falls back to the raw file where archives are blocked", async () => {
    const endpoints = { apiUrl: github.api.url, codeloadUrl: github.codeload.url }
    expect((await opener(browserSources(endpoints)).open("o/r")).texts).toEqual(whole("trunk"))
    const raw = await site({ "/o/r/zip/v1": (request) => request.destroy(), "/o/r/v1/SKILL.md": "raw" })
    const blocked = opener(browserSources({ ...endpoints, codeloadUrl: raw.url, rawUrl: raw.url }))
    expect((await blocked.open(`${page}/blob/v1/SKILL.md`)).texts).toEqual({ "SKILL.md": "raw" })
  })

  it("opens an archive that was committed, and reopens a folder in it", async () => {
    const archive = forgeZip(["a", "b"].map((name) => ({ path: `${name}/SKILL.md`, content: name })))
    github.publish("o/packed", { "dist/kit.zip": archive })
    const { origin, lone, archiveBytes } = await open("https://github.com/o/packed/blob/trunk/dist/kit.zip")
    expect([lone, archiveBytes]).toEqual([false, archive.length])
    expect((await open({ origin: within(origin, "b") })).texts).toEqual({ "SKILL.md": "b" })
  })

  it("stays with the API when only that is moved", async () => {
    vi.stubEnv("SKILLBOOK_CODELOAD_URL", "")
    expect((await open("o/r")).texts).toEqual(whole("trunk"))
    expect(github.api.requests).toMatchObject([{ url: "/repos/o/r/zipball/HEAD" }])
  })
})
