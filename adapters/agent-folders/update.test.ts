import { rmSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { describe, expect, it } from "vitest"
import { read, replaceIn, snapshot, write } from "../../properties/support/folders.js"
import { gitRepository } from "../../properties/support/git-repository.js"
import { hasGit } from "../../properties/support/needs.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { newComputer } from "./computer.fixture.js"

const text = (first = "one", last = "three") => skillText("notes", `${first}\n\ntwo\n\n${last}`)
const entry = ".claude/skills/notes/SKILL.md"
const upstream = "skills/notes/SKILL.md"

const following = async (files = {}, options = {}) => {
  const computer = newComputer()
  const repository = gitRepository({ [upstream]: text(), ...files })
  const source = pathToFileURL(repository.folder).href
  await computer.must("addTo", { source, all: true, agents: ["claude-code", "codex"], ...options })
  return { ...computer, repository }
}

const cloneOf = (project: string) => {
  const clone = newComputer()
  write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
  return clone
}

describe.runIf(hasGit())("install", () => {
  it("asks before taking scripts, whatever the lock's author said", async () => {
    const { project } = await following({ "skills/notes/run.sh": { script: "echo" } }, { scripts: "keep" })
    replaceIn(project, "skillbook.lock", '"scripts": "keep",', "")
    const clone = cloneOf(project)
    expect(await clone.call("install")).toMatchObject({ code: "needs-script-consent" })
    await clone.must("install", { scripts: "drop" })
    expect(Object.keys(snapshot(clone.project)).filter((path) => path.endsWith(".sh"))).toEqual([])
    await clone.must("install", { scripts: "keep" })
    expect(snapshot(clone.project)).toEqual(snapshot(project))
    expect((await clone.must("install")).written).toEqual([])
  })

  it("finds a plugin that only a marketplace describes", async () => {
    const { project } = await following({
      ".claude-plugin/marketplace.json": JSON.stringify({ plugins: [{ name: "kit", source: "./plugins/kit" }] }),
      "plugins/kit/skills/brief/SKILL.md": skillText("brief"),
      "plugins/kit/commands/go.md": "Go.",
    })
    const clone = cloneOf(project)
    await clone.must("install")
    expect(read(clone.project, ".claude/skills/kit/skills/brief/SKILL.md")).toBe(skillText("brief"))
    expect(snapshot(clone.project)).toEqual(snapshot(project))
    expect(await clone.must("outdated")).toMatchObject({ outdated: [], unreachable: [] })
  })

  it("writes nothing if a source no longer has the pinned bytes", async () => {
    const source = scratch({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("b") })
    const { must, project } = newComputer()
    await must("addTo", { source, all: true, agents: ["codex"] })
    write(source, "b/SKILL.md", skillText("b", "newer"))
    const clone = cloneOf(project)
    expect(await clone.call("install")).toMatchObject({ code: "digest-mismatch" })
    expect(Object.keys(snapshot(clone.project))).toEqual(["skillbook.lock"])
  })

  it("checks a checkout with CRLF as clean, and an edit as not", async () => {
    const { project } = await following()
    const clone = newComputer()
    for (const [path, content] of Object.entries(snapshot(project)))
      write(clone.project, path, content.replaceAll("\n", "\r\n"))
    expect(await clone.must("checkInstall")).toEqual({ ok: true, pinned: 1 })
    expect((await clone.must("install")).written).toEqual([])
    replaceIn(clone.project, entry, "one", "mine")
    expect(await clone.call("checkInstall")).toMatchObject({
      code: "check-failed",
      details: [{ subject: entry, note: "edited" }],
    })
    expect(await clone.call("install")).toMatchObject({ code: "changed-meanwhile" })
  })

  it("removes the last pin in another clone too", async () => {
    const { must, project } = await following()
    const clone = cloneOf(project)
    await clone.must("install")
    await must("unlink", { names: ["notes"] })
    write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
    expect(await clone.must("install")).toMatchObject({ pinned: 0, removed: ["notes"] })
  })

  it("follows a lock that git has changed", async () => {
    const { must, project, repository } = await following({ "skills/old/SKILL.md": skillText("old") })
    const clone = cloneOf(project)
    await clone.must("install")
    repository.commit({ [upstream]: text("newer") })
    await must("update", { yes: true })
    await must("unlink", { names: ["old"] })
    write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
    expect(new Set((await clone.must("status")).copies.map(({ state }) => state))).toEqual(new Set(["stale"]))
    expect(await clone.must("install")).toMatchObject({ written: ["notes"], removed: ["old"] })
    expect(snapshot(clone.project)).toEqual(snapshot(project))
  })
})

describe.runIf(hasGit())("update", () => {
  it("changes nothing while only looking, or unconfirmed", async () => {
    const { must, call, project, repository } = await following()
    const to = repository.commit({ [upstream]: text("newer") })
    const before = [snapshot(project), await must("log")]
    expect((await must("outdated")).outdated).toMatchObject([
      { scope: "project", from: repository.first, to },
      { scope: "library" },
    ])
    expect((await must("update", { dryRun: true })).updated[0].diff).toContain("-one\n+newer")
    expect(await call("update")).toMatchObject({ code: "needs-confirmation" })
    expect([snapshot(project), await must("log")]).toEqual(before)
  })

  it("never calls an unreachable source up to date", async () => {
    const { must, repository } = await following()
    rmSync(repository.folder, { recursive: true })
    expect(await must("outdated", { project: true })).toMatchObject({ current: [], unreachable: [{ name: "notes" }] })
  })

  it.each([
    ["project", false],
    ["home", true],
  ])("merges an edit in the %s, and one undo restores every byte", async (place, global) => {
    const computer = await following({}, { global })
    replaceIn(computer[place], entry, "one", "mine")
    const before = snapshot(computer[place])
    computer.repository.commit({ [upstream]: text("one", "theirs") })
    await computer.must("update", { yes: true })
    expect(read(computer[place], entry)).toBe(text("mine", "theirs"))
    expect(read(computer[place], ".agents/skills/notes/SKILL.md")).toBe(text("one", "theirs"))
    await computer.must("undo")
    expect(snapshot(computer[place])).toEqual(before)
    expect((await computer.must("show", { name: "notes" })).raw).toBe(text())
  })

  it("merges an edit in the library and one in the lock, the latter in any clone", async () => {
    const { must, project, repository } = await following()
    replaceIn(project, entry, "one", "mine")
    await must("adopt")
    repository.commit({ [upstream]: text("one", "theirs") })
    const clone = cloneOf(project)
    await clone.must("update", { yes: true })
    await must("update", { yes: true })
    expect((await must("show", { name: "notes" })).raw).toBe(text("mine", "theirs"))
    expect(read(clone.project, entry)).toBe(text("mine", "theirs"))
    expect(snapshot(clone.project)).toEqual(snapshot(project))
  })

  it.each([false, true])("merges an edit after git has moved the lock (and the folders: %s)", async (both) => {
    const { must, project, repository } = await following()
    const clone = cloneOf(project)
    await clone.must("install")
    repository.commit({ [upstream]: text("one", "second") })
    await must("update", { yes: true })
    for (const path of both ? ["skillbook.lock", entry] : ["skillbook.lock"])
      write(clone.project, path, read(project, path))
    replaceIn(clone.project, entry, "one", "mine")
    repository.commit({ [upstream]: text("one", "third") })
    await clone.must("update", { yes: true })
    expect(read(clone.project, entry)).toBe(text("mine", "third"))
  })

  it("brings the library's edit along to an edited copy that had stayed behind", async () => {
    const { must, home, repository } = await following({}, { global: true })
    replaceIn(home, entry, "one", "mine")
    await must("edit", { name: "notes", text: text().replace("two", "edited") })
    repository.commit({ [upstream]: text("one", "theirs") })
    await must("update", { yes: true })
    expect(read(home, entry)).toBe(text("mine", "theirs").replace("two", "edited"))
  })

  it("keeps a lock whole that has no commit to fetch from", async () => {
    const source = scratch({ "notes/SKILL.md": text() })
    const { must, project } = newComputer()
    write(project, entry, text())
    write(project, "skills-lock.json", JSON.stringify({ skills: { notes: { source, sourceType: "local" } } }))
    await must("adopt")
    write(source, "notes/SKILL.md", text("second"))
    await must("update", { yes: true })
    write(source, "notes/SKILL.md", text("third"))
    const clone = cloneOf(project)
    await clone.must("install")
    expect(read(clone.project, entry)).toBe(text("second"))
  })

  it.each([
    ["a shebang", "#!/bin/sh\n", { project: true }],
    ["a shebang", "#!/bin/sh\n", { global: true }],
    ["an execute bit", { script: "more data" }, {}],
  ])("asks when a file becomes a script by %s (%#)", async (_, tool, scope) => {
    const { must, call, repository } = await following({ "skills/notes/tool": "data" })
    repository.commit({ "skills/notes/tool": tool })
    expect(await call("update", { yes: true, ...scope })).toMatchObject({ code: "needs-script-consent" })
    const { updated } = await must("update", { yes: true, scripts: "drop", ...scope })
    expect(updated[0].files).toEqual([{ path: "tool", change: "removed" }])
  })

  it("asks about a script that someone else's lock carries", async () => {
    const { must, project, repository } = await following()
    write(project, ".claude/skills/notes/run.sh", "echo")
    await must("adopt", { scripts: "keep" })
    repository.commit({ [upstream]: text("newer") })
    const clone = cloneOf(project)
    for (const scripts of [undefined, "drop"])
      expect(await clone.call("update", { yes: true, scripts })).toMatchObject({ code: "needs-script-consent" })
    await must("update", { yes: true })
    expect(read(project, entry)).toBe(text("newer"))
  })

  it("stops on a conflict with both sides kept, until told which wins", async () => {
    const { must, call, project, repository } = await following()
    replaceIn(project, entry, "one", "mine")
    const before = snapshot(project)
    repository.commit({ [upstream]: text("theirs", "also") })
    const { code, details } = await call("update", { yes: true })
    expect([code, details.map(({ note }) => note)]).toEqual([
      "merge-conflict",
      ["base: one", "mine: mine", "theirs: theirs"],
    ])
    expect(snapshot(project)).toEqual(before)
    await must("update", { yes: true, resolve: "mine" })
    expect(read(project, entry)).toBe(text("mine", "also"))
    expect((await must("log", { type: "SkillImported" })).at(-1).summary).toMatch(/^updated notes from /)
  })

  it("asks again when a script appears, and remembers a no", async () => {
    const { must, call, project, repository } = await following({ "skills/notes/old.sh": "echo" }, { scripts: "keep" })
    repository.commit({ [upstream]: text("newer"), "skills/notes/new.sh": "echo" })
    expect(await call("update", { yes: true })).toMatchObject({
      code: "needs-script-consent",
      details: [{ note: "new.sh" }],
    })
    await must("update", { yes: true, scripts: "drop" })
    expect(Object.keys(snapshot(join(project, ".claude/skills/notes")))).toEqual(["SKILL.md", "old.sh"])
    expect((await must("outdated")).outdated).toEqual([])
  })

  it.each([
    ["project", false, false],
    ["project", false, true],
    ["home", true, false],
    ["home", true, true],
  ])("takes a plugin's new skill and keeps an edit to its old one, in the %s (%#)", async (place, global, flat) => {
    const skills = flat ? ".claude/skills" : ".claude/skills/kit/skills"
    const entry = `${skills}/notes/SKILL.md`
    const computer = await following({ ".claude-plugin/plugin.json": '{"name": "kit"}' }, { global, flat })
    expect((await computer.must("outdated")).outdated).toEqual([])
    replaceIn(computer[place], entry, "one", "mine")
    const before = snapshot(computer[place])
    computer.repository.commit({ [upstream]: text("one", "theirs"), "skills/fresh/SKILL.md": skillText("fresh") })
    await computer.must("update", { yes: true })
    expect(read(computer[place], entry)).toBe(text("mine", "theirs"))
    expect(read(computer[place], skills, "fresh/SKILL.md")).toBe(skillText("fresh"))
    expect((await computer.must("outdated")).outdated).toEqual([])
    await computer.must("undo")
    expect(snapshot(computer[place])).toEqual(before)
  })
})
