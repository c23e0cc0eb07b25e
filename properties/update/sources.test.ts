import { mkdirSync, renameSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { read, replaceIn, snapshot, write } from "../support/folders.js"
import { hasGit } from "../support/needs.js"
import { scratch } from "../support/scratch.js"
import { entryOf, following, namesIn, text } from "./upstream.fixture.js"

const nothingToSay = { outdated: [], unreachable: [], gone: [], unchecked: [], new: [] }

describe.runIf(hasGit())("what a source has done since", () => {
  it.each([
    ["moved", "notes", {}],
    ["moved and changed", "notes", { 4: "Theirs." }],
    ["renamed", "memos", { 4: "Theirs." }],
  ])("follows a skill that was %s, with its edits, and can be undone", async (_, name, changes) => {
    const { must, project, repository, raw } = await following(["notes", "other"])
    replaceIn(project, entryOf("notes"), "Step 0 of all notes work.", "Mine.")
    const before = [snapshot(project), await must("list")]
    repository.commit({ "skills/notes": null, [`skills/writing/${name}/SKILL.md`]: text(name, changes, "notes") })

    const { updated, ...rest } = await must("update", { yes: true })
    expect(rest).toMatchObject({ unreachable: [], gone: [], new: [] })
    const movedTo = expect.stringMatching(new RegExp(`skills/writing/${name}$`))
    expect(updated).toMatchObject([{ movedTo }, { movedTo }])
    expect(updated[0].renamedTo).toBe(name === "notes" ? undefined : name)
    expect(read(project, entryOf("notes"))).toBe(text("notes", { 0: "Mine.", ...changes }))
    expect(await raw("notes")).toBe(text(name, changes, "notes"))
    expect(await must("outdated")).toMatchObject(nothingToSay)

    const clone = newComputer()
    write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
    await clone.must("install")
    expect(read(clone.project, entryOf("notes"))).toBe(text("notes", changes))
    await must("undo")
    expect([snapshot(project), await must("list")]).toEqual(before)
  })

  const deploy = text("deploy")
  const changed = (name, topic = name) => text(name, { 4: "New." }, topic)
  it.each([
    ["moved", { "skills/a/SKILL.md": deploy, "skills/moved/SKILL.md": changed("a") }, "a", ["deploy"]],
    ["moved and renamed", { "skills/a/SKILL.md": deploy, "skills/z/SKILL.md": changed("z", "a") }, "z", ["deploy"]],
    ["swapped", { "skills/a/SKILL.md": text("b"), "skills/b/SKILL.md": changed("a") }, "a", []],
    ["renamed there", { "skills/a/SKILL.md": changed("z", "a") }, "z", []],
  ])("finds a skill whose folder holds another name, as it was %s", async (_, files, name, fresh) => {
    const { must, project, repository, raw } = await following(["a", "b"])
    repository.commit(files)
    const result = await must("update", { yes: true })
    expect([result.gone, result.unreachable, namesIn(result.new)]).toEqual([[], [], fresh])
    expect([await raw("a"), await raw("b")]).toEqual([changed(name, "a"), text("b")])
    expect([read(project, entryOf("a")), read(project, entryOf("b"))]).toEqual([changed("a"), text("b")])
  })

  it("keeps a skill that was deleted and whose folder was reused", async () => {
    const { must, repository } = await following(["a"])
    repository.commit({ "skills/a/SKILL.md": deploy })
    expect(await must("update", { yes: true })).toMatchObject({
      updated: [],
      gone: [{}, {}],
      new: [{ name: "deploy" }],
    })
  })

  it("goes on following a renamed pin when it is rewritten and its old name is reused", async () => {
    const { must, project, repository } = await following(["a"])
    repository.commit({ "skills/a/SKILL.md": changed("z", "a") })
    await must("update", { yes: true })
    repository.commit({ "skills/a/SKILL.md": text("z"), "more/a/SKILL.md": text("a", {}, "music") })
    await must("update", { yes: true })
    expect(read(project, entryOf("a"))).toBe(text("a", {}, "z"))
  })

  it("follows a rename from a clone that has only the lock", async () => {
    const { project, repository } = await following(["notes"])
    repository.commit({ "skills/notes": null, "skills/memos/SKILL.md": text("memos", { 4: "New." }, "notes") })
    const clone = newComputer()
    write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
    await clone.must("update", { yes: true })
    expect(read(clone.project, entryOf("notes"))).toBe(text("notes", { 4: "New." }))
  })

  it("follows a plugin that moved", async () => {
    const kit = (folder, body) => ({
      [`${folder}/.claude-plugin/plugin.json`]: '{"name": "kit"}',
      [`${folder}/skills/brief/SKILL.md`]: text("brief", { 0: body }),
    })
    const { must, project, repository } = await following(["other"], {}, kit("kit", "Old."))
    repository.commit({ kit: null, ...kit("plugins/kit", "New."), "plugins/kit/skills/extra/SKILL.md": text("extra") })
    expect((await must("outdated")).new).toMatchObject([{ name: "extra", plugin: "kit" }])
    await must("update", { names: ["brief"], yes: true })
    expect(read(project, entryOf("kit/skills/brief"))).toBe(text("brief", { 0: "New." }))
    expect(namesIn(await must("list"))).toEqual(["brief", "extra", "other"])
    expect(await must("outdated")).toMatchObject(nothingToSay)
  })

  it.each([
    ["a near copy", "twin", text("twin", {}, "notes")],
    ["another skill of its name", "notes", text("notes", {}, "music")],
  ])("does not take %s that was always there for a skill that is gone", async (_, name, content) => {
    const { must, repository } = await following(
      ["notes"],
      { skills: ["skills/notes"] },
      { [`more/${name}/SKILL.md`]: content },
    )
    repository.commit({ "skills/notes": null })
    expect(await must("update", { yes: true })).toMatchObject({ updated: [], gone: [{}, {}], new: [] })
  })

  it("reports a skill that is gone once, keeps it, and updates it if it comes back", async () => {
    const { must, project, repository, raw } = await following(["notes", "other"])
    const before = [snapshot(project), await must("log")]
    repository.commit({ "skills/notes/SKILL.md": null, "skills/notes/left.md": "Over." })
    for (const [command, input] of [["outdated"], ["update", { dryRun: true }], ["update"]])
      expect(await must(command, input)).toMatchObject({
        gone: [{ name: "notes" }, { name: "notes" }],
        unreachable: [],
      })
    const again = await must("update")
    expect(again).toMatchObject({ gone: [], unreachable: [], unchecked: [{ reason: "gone" }, { reason: "gone" }] })
    expect(namesIn(again.current)).toEqual(["other"])
    expect([snapshot(project), await must("log")]).toEqual(before)

    repository.commit({ "skills/notes/SKILL.md": text("notes", { 0: "Back." }) })
    await must("update", { yes: true })
    expect(await raw("notes")).toBe(text("notes", { 0: "Back." }))
  })

  it("names what is new, but not what was passed over, moved or mirrored", async () => {
    const { must, repository } = await following(["notes", "unwanted"], { skills: ["notes"] })
    repository.commit({
      "skills/fresh/SKILL.md": text("fresh"),
      ".cursor/skills/fresh/SKILL.md": text("fresh"),
      ".cursor/skills/notes/SKILL.md": text("notes"),
      "skills/unwanted": null,
      "old/unwanted/SKILL.md": text("unwanted"),
    })
    expect((await must("outdated")).new).toMatchObject([{ name: "fresh", since: repository.first }])
  })
})

it("follows a move in a plain folder, and does not call its other skills new", async () => {
  const source = scratch({ "a/SKILL.md": text("a"), "b/SKILL.md": text("b") })
  const { must } = newComputer()
  await must("add", { source, skills: ["a"] })
  mkdirSync(join(source, "deep"))
  renameSync(join(source, "a"), join(source, "deep/a"))
  const result = await must("update", { yes: true })
  expect(result).toMatchObject({ updated: [{ name: "a", files: [] }], new: [{ name: "b", since: undefined }] })
  expect((await must("show", { name: "a" })).sourceRef).toMatch(/deep\/a$/)
})

it.each([
  [{ all: true }, ["SKILL.md"], ["late"]],
  [{}, ["SKILL.md", "skills/inner/SKILL.md", "skills/late/SKILL.md"], []],
])("keeps a skill at a source's root to what it was added as (%o)", async (selection, files, fresh) => {
  const source = scratch({ "SKILL.md": text("top"), "skills/inner/SKILL.md": text("inner") })
  const { must } = newComputer()
  await must("add", { source, ...selection })
  expect(await must("outdated")).toMatchObject(nothingToSay)
  write(source, "SKILL.md", text("top", { 0: "New." }))
  write(source, "skills/late/SKILL.md", text("late"))
  expect(namesIn((await must("update", { yes: true })).new)).toEqual(fresh)
  expect((await must("show", { name: "top" })).files.map(({ path }) => path)).toEqual(files)
})

it("lists what has no source as not checked", async () => {
  const { must, call, project } = newComputer()
  write(project, entryOf("found"), text("found"))
  await must("adopt")
  await must("add", { upload: { name: "SKILL.md", bytes: new TextEncoder().encode(text("pasted")) } })
  const unchecked = [
    { name: "found", scope: "project", reason: "no-source" },
    { name: "found", scope: "library", reason: "no-source" },
    { name: "pasted", scope: "library", reason: "uploaded" },
  ]
  for (const command of ["outdated", "update"]) expect(await must(command)).toMatchObject({ current: [], unchecked })
  expect(await call("update", { names: ["found"] })).toMatchObject({ remedies: [{ operation: "track" }] })
})
