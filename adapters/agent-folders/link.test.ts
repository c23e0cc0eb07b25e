import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { Store } from "../../core/ledger/store/port.js"
import { read, replaceIn, snapshot, write } from "../../properties/support/folders.js"
import { gitRepository } from "../../properties/support/git-repository.js"
import { hasGit } from "../../properties/support/needs.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { newComputer } from "./computer.fixture.js"

const notes = skillText("notes", "one\n\ntwo\n\nthree")
const entry = ".claude/skills/notes/SKILL.md"
const claude = { names: ["notes"], agents: ["claude-code"] }

const withNotes = async () => {
  const computer = newComputer()
  const { folder } = gitRepository({ "SKILL.md": notes, "run.sh": { script: "echo" } })
  await computer.must("add", { source: folder, scripts: "keep" })
  return computer
}

const plugin = (name: string) => ({
  [`${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name }),
  [`${name}/CONNECTORS.md`]: `Connectors of ${name}`,
  [`${name}/skills/brief/SKILL.md`]: skillText("brief", `For ${name}, see [these](../../CONNECTORS.md).`),
})

describe.runIf(hasGit())("in a project", () => {
  it("writes each folder once, with modes, and undo leaves nothing", async () => {
    const { must, project } = await withNotes()
    await must("link", { names: ["notes"], agents: ["claude-code", "codex", "cursor"] })
    expect(snapshot(project)).toEqual({
      [entry]: notes,
      ".claude/skills/notes/run.sh": "(executable) echo",
      ".agents/skills/notes/SKILL.md": notes,
      ".agents/skills/notes/run.sh": "(executable) echo",
      "skillbook.lock": expect.stringContaining('"scripts": "keep"'),
    })
    await must("undo")
    expect(snapshot(project)).toEqual({})
  })

  it("records nothing when it is linked already", async () => {
    const { must } = await withNotes()
    await must("link", claude)
    const log = await must("log")
    await must("link", claude)
    await must("install")
    expect(await must("log")).toEqual(log)
  })

  it("keeps its version while the library moves on", async () => {
    const { must, project } = await withNotes()
    const other = scratch()
    await must("link", claude)
    await must("edit", { name: "notes", text: skillText("notes", "newer") })
    await must("link", { ...claude, cwd: other })
    await must("remove", { name: "notes" })
    for (const cwd of [project, other]) {
      rmSync(join(cwd, ".claude"), { recursive: true })
      await must("install", { cwd })
    }
    expect([read(project, entry), read(other, entry)]).toEqual([notes, skillText("notes", "newer")])
    expect(await must("list")).toEqual([])
  })

  it.each([
    ["skill", { "SKILL.md": notes }, "SKILL.md"],
    [
      "plugin",
      { ".claude-plugin/plugin.json": '{"name": "kit"}', "skills/notes/SKILL.md": notes },
      "skills/notes/SKILL.md",
    ],
  ])("pins another version of a %s than the library has", async (kind, files, path) => {
    const { must, call, project } = newComputer()
    const [source, cwd] = [scratch(files), scratch()]
    await must("addTo", { source, agents: ["claude-code"] })
    write(source, path, skillText("notes", "newer"))
    await must("addTo", { source, agents: ["claude-code"], cwd })
    const linked = join(".claude/skills", kind === "plugin" ? "kit" : "notes", path)
    expect([read(project, linked), read(cwd, linked)]).toEqual([notes, skillText("notes", "newer")])
    expect((await must("show", { name: "notes" })).raw).toBe(notes)
    expect((await must("verify")).ok).toBe(true)
    expect(await call("addTo", { source, agents: ["claude-code"] })).toMatchObject({ code: "name-taken" })
    const stranger = { source: scratch(files), agents: ["claude-code"], cwd: scratch() }
    expect(await call("addTo", stranger)).toMatchObject({ code: "name-taken" })
  })

  it("leaves no copy of a purged skill's text in the library", async () => {
    const { must, provided } = newComputer()
    await must("create", { text: skillText("notes", "hunter2") })
    await must("link", claude)
    await must("unlink", claude)
    await must("purge", { name: "notes" })
    const blobs = Effect.flatMap(Store, (store) =>
      Effect.flatMap(store.blobSizes({ limit: 100 }), (all) => store.blobs(all.map(({ digest }) => digest))),
    )
    expect(Buffer.concat([...(await Effect.runPromise(provided(blobs))).values()]).toString()).not.toContain("hunter2")
    expect((await must("verify")).ok).toBe(true)
  })

  it("keeps the line endings that git gave the lock", async () => {
    const { must, project } = await withNotes()
    await must("link", claude)
    const checkedOut = read(project, "skillbook.lock").replaceAll("\n", "\r\n")
    write(project, "skillbook.lock", checkedOut)
    await must("link", { ...claude, agents: ["codex"] })
    await must("undo")
    expect(read(project, "skillbook.lock")).toBe(checkedOut)
  })

  it("says when agents share a folder", async () => {
    const { must, project } = await withNotes()
    await must("link", { names: ["notes"], agents: ["codex", "cursor"] })
    const first = await must("unlink", { names: ["notes"], agents: ["cursor"] })
    expect(first).toMatchObject({
      unlinked: [],
      warnings: [{ message: expect.stringMatching(/cursor still sees.*codex/) }],
    })
    expect(read(project, ".agents/skills/notes/SKILL.md")).toBe(notes)
    await must("unlink", { names: ["notes"], agents: ["codex"] })
    expect(Object.keys(snapshot(project))).toEqual(["skillbook.lock"])
  })

  it("does not let one source take another's name, and then adds nothing", async () => {
    const { must, call, project } = await withNotes()
    await must("link", claude)
    await must("remove", { name: "notes" })
    const source = scratch({ "SKILL.md": skillText("notes", "a stranger") })
    expect(await call("addTo", { source, agents: ["claude-code"] })).toMatchObject({ code: "name-taken" })
    expect([read(project, entry), await must("list")]).toEqual([notes, []])
  })

  it("gives each flat plugin a tree of its own, in which its links work", async () => {
    const { must, project } = newComputer()
    const source = scratch({ ...plugin("legal"), ...plugin("sales") })
    await must("addTo", { source, all: true, onConflict: "rename", agents: ["claude-code"], flat: true })
    expect(read(`${project}/.claude/skills/sales-brief/SKILL.md`)).toContain("name: sales-brief")
    const target = readlinkSync(join(project, ".claude/skills/sales-brief"))
    expect(read(project, ".claude/skills", target, "../../CONNECTORS.md")).toBe("Connectors of sales")

    const clone = newComputer()
    write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
    await clone.must("install")
    expect(snapshot(clone.project)).toEqual(snapshot(project))

    await must("unlink", { names: ["brief", "sales"] })
    expect(readdirSync(join(project, ".claude/skills"))).toEqual([])
  })

  it.each([".claude", ".claude/skills", ".claude/skills/notes", ".claude/skills/notes/SKILL.md", "skillbook.lock"])(
    "does not write through a symlink at %s",
    async (path) => {
      const { call, project } = await withNotes()
      const outside = scratch({ file: "mine" })
      mkdirSync(join(project, path, ".."), { recursive: true })
      symlinkSync(/\.(md|lock)$/.test(path) ? join(outside, "file") : outside, join(project, path))
      expect((await call("link", claude))._tag).toBe("Refused")
      await call("link", { ...claude, force: true })
      expect(snapshot(outside)).toEqual({ file: "mine" })
    },
  )

  it("refuses a symlink out of the project before recording anything, though it leads to nothing yet", async () => {
    const { must, call, project } = await withNotes()
    symlinkSync(join(scratch(), "later"), join(project, ".claude"))
    const before = await must("log")
    expect(await call("link", claude)).toMatchObject({ code: "unsafe-path" })
    expect(await must("log")).toEqual(before)
  })

  it.each([true, false])("treats folders that a symlink joins as one (made already: %s)", async (made) => {
    const { must, project } = await withNotes()
    if (made) mkdirSync(join(project, ".agents/skills"), { recursive: true })
    mkdirSync(join(project, ".claude"))
    symlinkSync("../.agents/skills", join(project, ".claude/skills"))
    const { linked } = await must("link", { names: ["notes"], agents: ["claude-code", "codex"] })
    expect(linked[0].folders).toEqual([".agents/skills"])
    expect((await must("unlink", claude)).warnings[0].code).toBe("shared-folder")
  })

  it("leaves a lock with merge markers alone, even for undo, and catches up once it is fixed", async () => {
    const { must, call, project } = await withNotes()
    await must("link", claude)
    const lock = read(project, "skillbook.lock")
    write(project, "skillbook.lock", lock.replace("  ", "<<<<<<< HEAD\n  "))
    const before = snapshot(project)
    for (const name of ["install", "status", "adopt", "update"])
      expect((await call(name)).message).toContain("skillbook.lock:2:")
    await must("undo")
    expect(snapshot(project)).toEqual(before)
    write(project, "skillbook.lock", lock)
    await must("status")
    expect(snapshot(project)).toEqual({})
  })
})

describe.runIf(hasGit())("for the user", () => {
  it("follows disable, enable, edit, remove and undo", async () => {
    const { must, home } = await withNotes()
    await must("link", { ...claude, global: true })
    const linked = snapshot(home)
    expect(linked[entry]).toBe(notes)
    await must("disable", { name: "notes" })
    expect(snapshot(home)).toEqual({})
    await must("enable", { name: "notes" })
    expect(snapshot(home)).toEqual(linked)
    await must("edit", { name: "notes", text: skillText("memos") })
    expect(Object.keys(snapshot(home))).toEqual([".claude/skills/memos/SKILL.md", ".claude/skills/memos/run.sh"])
    await must("undo")
    await must("remove", { name: "notes" })
    expect(snapshot(home)).toEqual({})
    await must("undo")
    expect(snapshot(home)).toEqual(linked)
  })

  it("follows a plugin's switch and its skills'", async () => {
    const { must, home } = newComputer()
    await must("addTo", { source: scratch(plugin("legal")), agents: ["cursor"], global: true })
    const linked = snapshot(home)
    await must("disable", { name: "brief" })
    expect(Object.keys(snapshot(home)).filter((path) => path.includes("brief"))).toEqual([])
    await must("enable", { name: "brief" })
    expect(snapshot(home)).toEqual(linked)
    await must("pluginDisable", { id: "legal" })
    expect(snapshot(home)).toEqual({})
  })

  it("leaves an edited copy until the edit is adopted, and then has both", async () => {
    const { must, home } = await withNotes()
    await must("link", { names: ["notes"], agents: ["claude-code", "cursor"], global: true })
    replaceIn(home, entry, "one", "mine")
    await must("edit", { name: "notes", text: notes.replace("three", "library") })
    expect(read(home, entry)).toBe(notes.replace("one", "mine"))
    await must("adopt", { global: true })
    const both = notes.replace("one", "mine").replace("three", "library")
    expect([read(home, entry), read(home, ".cursor/skills/notes/SKILL.md")]).toEqual([both, both])
    expect((await must("show", { name: "notes" })).raw).toBe(both)
  })

  it("writes a deleted folder again when asked, and any folder named with --dir", async () => {
    const { must } = await withNotes()
    const dir = scratch()
    await must("link", { names: ["notes"], dirs: [dir] })
    rmSync(join(dir, "notes"), { recursive: true })
    await must("link", { names: ["notes"], dirs: [dir] })
    expect(read(dir, "notes/SKILL.md")).toBe(notes)
    await must("unlink", { names: ["notes"], dirs: [dir] })
    expect(existsSync(join(dir, "notes"))).toBe(false)
  })
})

describe.runIf(hasGit()).each([
  ["project", false],
  ["home", true],
])("with the user's own files in the %s", (place, global) => {
  it("refuses to replace them; --force saves them, and undo brings them back", async () => {
    const computer = await withNotes()
    write(computer[place], entry, "mine")
    expect(await computer.call("link", { ...claude, global })).toMatchObject({ code: "changed-meanwhile" })
    await computer.must("link", { ...claude, global, force: true })
    expect(read(computer[place], entry)).toBe(notes)
    await computer.must("undo")
    expect(snapshot(computer[place])).toEqual({ [entry]: "mine" })
    expect((await computer.must("status")).warnings).toEqual([])
  })

  it("does the same for an edit that unlink would remove", async () => {
    const computer = await withNotes()
    await computer.must("link", { ...claude, global })
    write(computer[place], entry, "mine")
    const before = snapshot(computer[place])
    expect(await computer.call("unlink", { ...claude, global })).toMatchObject({ code: "changed-meanwhile" })
    await computer.must("unlink", { ...claude, global, force: true })
    expect(Object.keys(snapshot(computer[place]))).toEqual(global ? [] : ["skillbook.lock"])
    await computer.must("undo")
    expect(snapshot(computer[place])).toEqual(before)
  })

  it("leaves adopted folders in place on undo", async () => {
    const computer = newComputer()
    write(computer[place], entry, notes)
    await computer.must("adopt", { global })
    expect((await computer.must("status")).copies).toMatchObject([{ name: "notes", state: "ok" }])
    await computer.must("undo")
    expect(snapshot(computer[place])).toEqual({ [entry]: notes })
    expect((await computer.must("status")).copies).toMatchObject([{ name: "notes", state: "unmanaged" }])
  })
})
