import { execFileSync } from "node:child_process"
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import { marked } from "marked"
import { describe, expect, it } from "vitest"
import { acceptFindings } from "../../core/install/accept.js"
import { noAnswers, Questions } from "../../core/install/questions.js"
import { newUser } from "../support/cli.js"
import { write } from "../support/folders.js"
import { openLibrary } from "../support/library.js"
import { hasGit } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { alarming, hookFields, loaded, token } from "./samples.fixture.js"

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t.invalid", ...args], { cwd, stdio: "pipe" })
const commit = (cwd) => [git(cwd, "add", "-A"), git(cwd, "commit", "-m", "change")]
const acceptedIn = (log) => log.flatMap(({ type, data }) => (data.accepted ? [[type, data.accepted]] : []))
const codes = ["allowed-tools", "hook", "credential-file", "host", "shell-line", "download-and-run"]

it("asks about high findings only, and not in a preview or of files that were accepted before", () => {
  const asked = []
  const questions = { ...noAnswers, findings: (high) => Effect.sync(() => asked.push(...high.map(({ name }) => name))) }
  const arrival = (name, text, isKnown) => ({ kind: "skill", name, files: loaded({ "SKILL.md": text }), isKnown })
  const all = [
    arrival("high", alarming),
    arrival("medium", skillText("a", "!`date`")),
    arrival("known", alarming, true),
  ]
  for (const isPreview of [true, false]) {
    const { warnings } = Effect.runSync(
      Effect.provideService(acceptFindings(all, undefined, isPreview), Questions, questions),
    )
    expect(warnings.map(({ message }) => message.split(":")[0])).toEqual(["high (high)", "medium (medium)"])
  }
  expect(asked).toEqual(["high"])
})

it("records what an add accepted under the name that it got, and not on its undoing", async () => {
  const library = await openLibrary()
  await library.add({ source: scratch({ "SKILL.md": skillText("alarming") }) })
  const source = scratch({ "SKILL.md": alarming })
  for (const dryRun of [true, false])
    await expect(library.add({ source, failOn: "high", onConflict: "rename", dryRun })).rejects.toMatchObject({
      code: "findings",
    })
  expect(await library.log({})).toHaveLength(1)

  await library.add({ source, onConflict: "rename" })
  const plugin = scratch({ ".claude-plugin/plugin.json": '{"name": "kit"}', "commands/now.md": "Now: !`date`" })
  await library.add({ source: plugin, failOn: "high" })
  await library.undo({})
  const log = await library.log({})
  expect(acceptedIn(log)).toEqual([
    ["SkillImported", codes],
    ["PluginInstalled", ["shell-line"]],
  ])
  expect(log.find(({ data }) => data.accepted)).toMatchObject({
    actor: { who: "tester" },
    summary: expect.stringMatching(/alarming-2 .*accepting allowed-tools, hook/),
  })
})

it("has add, install and adopt warn and go on, or change nothing at --fail-on", { timeout: 60_000 }, async () => {
  const [author, colleague, adopter] = [newUser(), newUser(), newUser()]
  const source = scratch({ "SKILL.md": alarming })
  const own = join(adopter.cwd, ".claude/skills/alarming")
  cpSync(source, own, { recursive: true })
  const check = async (user, args, written) => {
    expect((await user.run([...args, "--fail-on", "high"])).status).toBe(3)
    expect([await user.json(["log"]), existsSync(join(user.cwd, written))]).toEqual([[], false])
    const { status, stderr } = await user.run(args)
    expect([status, stderr]).toEqual([0, expect.stringMatching(/alarming \(high\).*runs hooks/)])
    const remedy = /run "skillbook (inspect .*)"/.exec(stderr)[1].split(" ")
    expect((await user.run(remedy)).stdout).toContain("[hook]")
    expect(acceptedIn(await user.json(["log"]))).toContainEqual(["PinChanged", codes])
  }
  await check(author, ["add", source, "-a", "claude-code"], ".claude")
  cpSync(join(author.cwd, "skillbook.lock"), join(colleague.cwd, "skillbook.lock"))
  await check(colleague, ["install"], ".claude")
  expect(await colleague.run(["install"])).toMatchObject({ status: 0, stderr: "" })
  await check(adopter, ["adopt"], "skillbook.lock")
})

it("has init show findings in its plan, obey a policy in its dry run, and record them", {
  timeout: 60_000,
}, async () => {
  const user = newUser()
  write(user.home, ".claude/skills/alarming/SKILL.md", alarming)
  const summary = /alarming \(high\).*runs hooks/g
  expect((await user.run(["init", "--dry-run"])).stdout).toMatch(summary)

  write(user.cwd, "skillbook.policy.yaml", "failOn: high")
  expect(await user.run(["init", "--dry-run"])).toMatchObject({ status: 3, stderr: expect.stringContaining("failOn") })
  write(user.cwd, "skillbook.policy.yaml", "")
  const { stdout, stderr } = await user.run(["init", "-y", "--no-hooks"])
  expect((stdout + stderr).match(summary)).toHaveLength(1)
  expect(acceptedIn(await user.json(["log"]))).toContainEqual(["SkillImported", codes])
})

describe.runIf(hasGit())("a new version", () => {
  it("has what it adds shown by update, diff and the diff of a lock", { timeout: 90_000 }, async () => {
    const [user, upstream] = [newUser(), scratch({ "SKILL.md": skillText("notes", "Date: !`date`") })]
    for (const cwd of [upstream, user.cwd]) git(cwd, "init", "-b", "main")
    commit(upstream)
    await user.json(["add", pathToFileURL(upstream).href, "-a", "claude-code"])
    commit(user.cwd)
    const body = `Date: !\`date\`\n\n\`\`\`\`\n<!-- run \` <img src=x> [a](https://a.invalid) -->\n\`\`\`\`\n</details><h1>x</h1> ${token}\n<!-- run \` <b>y</b> -->`
    writeFileSync(join(upstream, "SKILL.md"), skillText("notes", body, hookFields))
    commit(upstream)

    const news = /adds a hook;.* contacts a new host/
    const { stdout } = await user.run(["update", "--dry-run"])
    expect(stdout).toMatch(news)
    expect(stdout).not.toContain("adds a shell line")
    const lock = readFileSync(join(user.cwd, "skillbook.lock"), "utf8")
    for (const flag of ["--dry-run", "--yes"])
      expect(await user.run(["update", flag, "--fail-on", "high"])).toMatchObject({
        status: 3,
        stderr: expect.stringContaining("[hook]"),
      })
    expect(readFileSync(join(user.cwd, "skillbook.lock"), "utf8")).toBe(lock)
    expect((await user.run(["update", "--yes"])).stdout).toMatch(news)
    expect(acceptedIn(await user.json(["log"])).at(-1)[1]).toEqual(["hook", "secret", "host", "hidden-text"])
    expect((await user.run(["diff", "notes"])).stdout).toMatch(news)

    // A reviewer's machine has neither version.
    const markdown = (await newUser().run(["diff", "--lock", "main"], { cwd: user.cwd })).stdout
    expect(markdown).toMatch(news)
    expect(markdown).not.toContain(token)
    const tags = new Set(marked.parse(markdown).match(/(?<=<)\w+/g))
    expect([...tags].sort()).toEqual(["code", "details", "h2", "h3", "li", "p", "pre", "strong", "summary", "ul"])
    expect(await user.run(["diff", "--lock", "nowhere"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('"nowhere"'),
    })
  })

  it("is not called unchanged when the lock's files cannot be had", { timeout: 60_000 }, async () => {
    const [user, source] = [newUser(), scratch({ "SKILL.md": skillText("notes") })]
    git(user.cwd, "init", "-b", "main")
    git(user.cwd, "commit", "--allow-empty", "-m", "start")
    await user.json(["add", source, "-a", "claude-code"])
    expect((await user.run(["diff", "--lock", "main"])).stdout).toContain("### Added skill `notes`")
    const lock = join(user.cwd, "skillbook.lock")
    mkdirSync(join(user.cwd, "below"))
    const { pins } = JSON.parse(readFileSync(lock, "utf8"))
    const files = [{ path: "SKILL.md", digest: `sha256:${"0".repeat(64)}` }]
    writeFileSync(lock, JSON.stringify({ version: 1, pins: [{ ...pins[0], files, local: undefined }] }))
    expect(await user.run(["diff", "--lock", "main"], { cwd: join(user.cwd, "below") })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("was not inspected"),
    })
  })
})
