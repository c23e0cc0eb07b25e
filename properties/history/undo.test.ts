import { describe, expect, it } from "vitest"
import { memoryStore } from "../../adapters/memory/store.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"

const many = (length, entry) => Object.fromEntries(Array.from({ length }, (_, n) => entry(n)))

/** Positions: 1 created, 2 edited, 3 a file added, 4 disabled. */
const withHistory = async () => {
  const book = await openLibrary()
  await book.create({ text: skillText("pdf", "First.") })
  await book.edit({ name: "pdf", text: skillText("pdf", "Second.") })
  await book.edit({ name: "pdf", path: "references/a.md", text: "More.\n" })
  await book.disable({ name: "pdf" })
  return book
}

describe("undo", () => {
  it("takes back an earlier change that nothing depends on", async () => {
    const book = await withHistory()
    await book.undo({ position: 3 })
    expect(await book.show({ name: "pdf" })).toMatchObject({ enabled: false, files: [{ path: "SKILL.md" }] })
  })

  it("names the later changes that stand in the way, and goes ahead once they are undone", async () => {
    const book = await withHistory()
    await expect(book.undo({ position: 2 })).rejects.toMatchObject({ code: "cannot-undo", details: [{ subject: "3" }] })
    await book.undo({ position: 3 })
    await book.undo({ position: 2 })
    expect((await book.show({ name: "pdf" })).body).toBe("First.\n")
  })

  it("names a change in the way once, by its start, and none that is undone", async () => {
    const book = await openLibrary()
    const source = (body) => scratch(many(2, (n) => [`s${n}/SKILL.md`, skillText(`s${n}`, body)]))
    await book.create({ text: skillText("s1") })
    await book.edit({ name: "s1", text: skillText("s1", "Undone.") })
    await book.undo()
    const { changeId } = await book.add({ source: source("Theirs."), all: true, onConflict: "overwrite" })
    const inTheWay = () => book.undo({ position: 1 }).catch(({ details }) => details.map(({ subject }) => subject))
    expect(await inTheWay()).toEqual(["5"])
    expect((await book.log({ name: "s1" })).at(-1)).toMatchObject({ change: changeId, position: 6, start: 5 })
    await book.undo()
    await book.undo()
    expect(await inTheWay()).toEqual(["5"])
  })

  it("is ruled out in the log for a purge", async () => {
    const book = await withHistory()
    await book.remove({ name: "pdf" })
    await book.purge({ name: "pdf" })
    const finals = (await book.log()).filter(({ final }) => final)
    expect(finals.map(({ position }) => position)).toEqual([6])
  })

  it("refuses to bring back a skill whose name has been taken", async () => {
    const book = await withHistory()
    await book.remove({ name: "pdf" })
    await book.create({ text: skillText("pdf") })
    await expect(book.undo({ position: 5 })).rejects.toThrow("pdf has been taken since")
  })

  it("points further back to a change that is still in effect, never to an undo", async () => {
    const book = await openLibrary()
    for (const name of ["a", "b"]) await book.create({ text: skillText(name) })
    const hints = []
    for (let n = 0; n < 3; n++) hints.push((await book.undo()).earlier)
    await book.create({ text: skillText("c") })
    hints.push((await book.undo()).earlier, (await book.undo({ position: 1 })).earlier)
    expect(hints).toEqual([1, 2, 1, 1, undefined])
  })

  it("says what it did, the largest things first", async () => {
    const book = await openLibrary()
    for (const name of ["a", "b"]) await book.create({ text: skillText(name) })
    const source = scratch({
      ".claude-plugin/plugin.json": '{"name": "kit"}',
      "skills/a/SKILL.md": skillText("a", "Theirs."),
      "skills/b/SKILL.md": skillText("b", "Theirs."),
    })
    await book.add({ source, onConflict: "overwrite" })
    const { effect } = await book.undo()
    expect(effect).toEqual(["removed plugin kit", "brought back b", "brought back a"])
  })

  it("passes over loads, and refuses one by position", async () => {
    const book = await openLibrary()
    await book.create({ text: skillText("pdf") })
    await book.load({ name: "pdf", thread: "t" })
    await expect(book.undo({ position: 2 })).rejects.toMatchObject({ code: "cannot-undo" })
    expect(await book.undo()).toMatchObject({ position: 1, undone: ["created pdf"] })
  })

  it("takes a change by the id that its command gave, and only once", async () => {
    const book = await withHistory()
    const { changeId } = await book.enable({ name: "pdf" })
    expect((await book.enable({ name: "pdf" })).changeId).toBeUndefined()
    await book.create({ text: skillText("notes") })
    const undone = await book.undo({ change: changeId })
    expect(undone).toMatchObject({ change: changeId, undone: ["enabled pdf"] })
    await expect(book.undo({ change: changeId })).rejects.toThrow("already undone at 7")
    await book.undo({ change: undone.changeId })
    await book.undo({ position: changeId })
    // The rows are again as that change left them, but through a later one.
    await book.enable({ name: "pdf" })
    await expect(book.undo({ change: changeId })).rejects.toThrow("already undone")
    expect(await book.list()).toMatchObject([{ name: "notes" }, { name: "pdf", enabled: true }])
    await expect(book.undo({ change: "none" })).rejects.toMatchObject({ code: "not-found" })
    await expect(book.undo({ change: changeId, position: 1 })).rejects.toMatchObject({ code: "usage" })
  })

  it("takes a server's caller back through their own changes only", async () => {
    const store = memoryStore()
    const [ann, bob, eve] = await Promise.all(
      ["ann", "bob", "eve"].map((who) => openLibrary({ store, who, host: "http" })),
    )
    await ann.create({ text: skillText("first") })
    await bob.create({ text: skillText("second") })
    await ann.create({ text: skillText("third") })
    await bob.add({ source: scratch(many(30, (n) => [`s${n}/SKILL.md`, skillText(`s${n}`)])), all: true })
    await expect(eve.undo()).rejects.toThrow("no change to undo")
    expect(await ann.undo()).toMatchObject({ undone: ["created third"], earlier: 1 })
    expect(await bob.undo()).toMatchObject({ extent: { skills: 30 }, earlier: 2 })
  })

  it("says the whole extent of a change, as does the log of one of its skills", async () => {
    const book = await openLibrary()
    const listed = Array.from({ length: 3 }, (_, n) => ({ name: `kit${n}`, source: `./kit${n}` }))
    const source = scratch({
      ".claude-plugin/marketplace.json": JSON.stringify({ name: "shop", plugins: listed }),
      ...many(3, (n) => [`kit${n}/.claude-plugin/plugin.json`, `{"name": "kit${n}"}`]),
      ...many(3, (n) => [`kit${n}/skills/s${n}/SKILL.md`, skillText(`s${n}`)]),
    })
    await book.add({ source, all: true })
    const extent = { events: 3, plugins: 3, skills: 3 }
    const entries = await book.log({ name: "s1" })
    expect(entries).toMatchObject([{ extent }])
    expect(await book.undo({ change: entries[0].change })).toMatchObject({ extent, undone: { length: 3 } })
  })

  it("says when there is nothing to undo, or no such position", async () => {
    const book = await openLibrary()
    await expect(book.undo()).rejects.toThrow("no change to undo")
    await expect(book.undo({ position: 9 })).rejects.toThrow("no position 9")
  })
})

describe("versions", () => {
  it("are compared file by file", async () => {
    const book = await withHistory()
    expect((await book.diff({ name: "pdf" })).files).toMatchObject([{ path: "references/a.md", status: "added" }])
    const { files } = await book.diff({ name: "pdf", from: 1, to: 3 })
    expect(files.map(({ path }) => path)).toEqual(["SKILL.md", "references/a.md"])
    expect(files[0].patch).toContain("\n-First.\n+Second.\n")
    expect((await book.diff({ change: 2 })).files).toEqual([files[0]])
    await expect(book.diff({ change: 2, from: 1 })).rejects.toThrow("a change alone")
  })

  it("are shown as they were, even of a skill that is gone", async () => {
    const book = await withHistory()
    await book.remove({ name: "pdf" })
    expect(await book.show({ name: "pdf", at: 1 })).toMatchObject({ body: "First.\n", enabled: true })
    expect(await book.show({ name: "pdf", at: 4 })).toMatchObject({ body: "Second.\n", enabled: false })
    await expect(book.show({ name: "pdf", at: 5 })).rejects.toMatchObject({ code: "not-found" })
  })

  it("of a site instruction are compared too", async () => {
    const book = await openLibrary()
    for (const prompt of ["Old.", "New."]) await book.siteAdd({ pattern: "example.com", prompt })
    await book.siteRemove({ id: "example.com" })
    const [{ patch, ...changed }] = (await book.diff({ change: 2 })).assets
    expect(changed).toEqual({ path: "site/example.com", status: "changed" })
    expect(patch).toMatch(/@@\n-Old\.\n\+New\.\n$/)
    expect((await book.diff({ change: 3 })).assets).toMatchObject([{ status: "removed" }])
  })

  it("of a large change begin with the skill that is asked for", async () => {
    const book = await openLibrary()
    await book.add({ source: scratch(many(30, (n) => [`s${n}/SKILL.md`, skillText(`s${n}`)])), all: true })
    const { files, omitted } = await book.diff({ change: 1, first: "s9" })
    expect([files[0].skill, omitted]).toEqual(["s9", 5])
  })

  it("are restored under the same id, even after a removal", async () => {
    const book = await withHistory()
    const { id } = await book.show({ name: "pdf" })
    await book.remove({ name: "pdf" })
    await book.restore({ name: "pdf", to: 1 })
    expect(await book.show({ name: "pdf" })).toMatchObject({ id, body: "First.\n" })
    await expect(book.restore({ name: "pdf", to: 0 })).rejects.toThrow("was not in the library at 0")
  })

  it("come back switched as they were", async () => {
    const book = await withHistory()
    await book.remove({ name: "pdf" })
    expect(await book.restore({ name: "pdf", to: 4 })).toMatchObject({ enabled: false })
  })

  it("are restored though a plugin's skill has had the name since", async () => {
    const book = await withHistory()
    await book.remove({ name: "pdf" })
    const plugin = { ".claude-plugin/plugin.json": '{"name": "kit"}', "skills/pdf/SKILL.md": skillText("pdf") }
    await book.add({ source: scratch(plugin) })
    await book.pluginRemove({ id: "kit" })
    await expect(book.restore({ name: "pdf", to: 6 })).rejects.toThrow("came with plugin kit")
    await expect(book.diff({ name: "kit" })).rejects.toThrow("such as kit:pdf")
    expect(await book.restore({ name: "pdf", to: 1 })).toMatchObject({ source: "user", changed: true })
  })

  it("go by any name that the skill has had", async () => {
    const book = await withHistory()
    const { id } = await book.edit({ name: "pdf", text: skillText("docs") })
    expect(await book.diff({ name: "pdf" })).toEqual(await book.diff({ name: "docs" }))
    await expect(book.purge({ name: "pdf" })).rejects.toThrow("pdf was renamed docs")
    expect(await book.restore({ name: "pdf", to: 1 })).toMatchObject({ id, name: "pdf", renamedFrom: "docs" })
    expect(await book.list()).toHaveLength(1)
  })

  it.each(["removed", "renamed"])("of a %s skill never replace the one that has its name now", async (fate) => {
    const book = await withHistory()
    const { id } = await book.show({ name: "pdf" })
    await (fate === "removed" ? book.remove({ name: "pdf" }) : book.edit({ name: "pdf", text: skillText("docs") }))
    await book.create({ text: skillText("pdf", "Another.") })
    const other = await book.show({ name: "pdf" })
    await expect(book.restore({ name: "pdf", to: 1 })).rejects.toMatchObject({
      code: "name-taken",
      remedies: [{ input: { as: "pdf-old" } }],
    })
    await expect(book.restore({ name: "pdf", to: 1, as: "../x" })).rejects.toMatchObject({ code: "usage" })
    await book.restore({ name: "pdf", to: 1, as: "pdf-old" })
    expect(await book.show({ name: "pdf-old" })).toMatchObject({ id, command: "/pdf-old", body: "First.\n" })
    expect(await book.show({ name: "pdf" })).toEqual(other)
  })
})

describe("the log", () => {
  it("follows a removed skill back through its renames", async () => {
    const book = await withHistory()
    await book.edit({ name: "pdf", text: skillText("docs") })
    await book.remove({ name: "docs" })
    expect(await book.log({ name: "docs" })).toHaveLength(6)
  })

  it("filters and pages, oldest first", async () => {
    const book = await withHistory()
    await book.create({ text: skillText("notes") })
    await book.load({ name: "notes", thread: "t/1" })
    await book.edit({ name: "pdf", text: skillText("docs") })
    const positions = async (query) => (await book.log(query)).map(({ position }) => position)
    expect(await positions({ limit: 2 })).toEqual([6, 7])
    expect(await positions({ limit: 2, before: 6 })).toEqual([4, 5])
    expect(await positions({ name: "docs" })).toEqual([1, 2, 3, 4, 7])
    expect(await positions({ name: "notes" })).toEqual([5, 6])
    expect(await positions({ type: "edited", since: 2 })).toEqual([3, 7])
    expect(await book.log({ thread: "t/1" })).toMatchObject([
      { thread: "t/1", actor: { who: "tester", host: "embedded" } },
    ])
    await expect(book.log({ type: "SkillEdted" })).rejects.toThrow('"SkillEdited"')
    await expect(book.log({ name: "note" })).rejects.toThrow('"notes"')
  })
})
