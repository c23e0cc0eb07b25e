import { copyFileSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { write } from "../support/folders.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"

const secret = "sk-live-9f8e7d6c"

const holdsSecret = (folder: string) =>
  readdirSync(folder).some((file) => readFileSync(join(folder, file)).includes(secret))

/** The secret is in the description and the body, and threads have been given it in every way. */
const leaked = async () => {
  const folder = scratch()
  const source = scratch({
    "SKILL.md": `---\nname: pdf\ndescription: Uses ${secret}.\n---\nKey: ${secret}\n`,
    "LICENSE.txt": "Shared.",
  })
  const book = await openLibrary({ store: join(folder, "library.sqlite") })
  await book.add({ source })
  await book.index({ thread: "t" })
  await book.load({ name: "pdf", thread: "t" })
  await book.command({ line: "/pdf now", thread: "t" })
  const onDisk = () => holdsSecret(folder)
  const replay = async () => (await book.threadShow({ thread: "t" })).entries.map(({ text }) => text)
  expect(onDisk()).toBe(true)
  return { book, source, onDisk, replay }
}

it("erases a skill from the store's files and from replays, and leaves the chain valid", async () => {
  const { book, onDisk, replay } = await leaked()
  expect(await book.purge({ name: "pdf", dryRun: true })).toMatchObject({ versions: 1, kept: [] })
  expect(await book.list()).toHaveLength(1)
  await book.purge({ name: "pdf" })
  expect(onDisk()).toBe(false)
  expect(await replay()).toEqual(["[purged]", "[purged]", "[purged]"])
  expect(await book.list({ at: 1 })).toMatchObject([{ description: "[purged]" }])
  expect(await book.verify()).toMatchObject({ ok: true })
  await expect(book.undo()).rejects.toThrow("for good")
  await expect(book.undo({ position: 5 })).rejects.toThrow("has been purged")
  await expect(book.restore({ name: "pdf", to: 1 })).rejects.toMatchObject({ code: "purged" })
})

it("erases one version, and keeps the rest", async () => {
  const { book, onDisk, replay } = await leaked()
  await expect(book.purge({ name: "pdf", at: 1 })).rejects.toThrow("current version")
  await book.edit({ name: "pdf", text: skillText("pdf", "Clean.") })
  await book.index({ thread: "t" })
  await book.load({ name: "pdf", thread: "t" })
  expect((await book.purge({ name: "pdf", at: 1 })).kept).toEqual([{ path: "LICENSE.txt", heldBy: ["pdf"] }])
  expect(onDisk()).toBe(false)
  expect((await replay()).slice(2)).toEqual([
    "[purged]",
    expect.stringContaining("- pdf"),
    expect.stringContaining("Clean."),
  ])
  expect((await book.export({ name: "pdf", format: "dir" })).files).toHaveLength(2)
  expect(await book.verify()).toMatchObject({ ok: true })
})

it("names what else holds the content, which goes with its last holder", async () => {
  const { book, source, onDisk } = await leaked()
  await book.add({ upload: { name: "again.md", bytes: readFileSync(join(source, "SKILL.md")) }, onConflict: "rename" })
  expect((await book.purge({ name: "pdf" })).kept).toEqual([{ path: "SKILL.md", heldBy: ["pdf-2"] }])
  expect((await book.show({ name: "pdf-2" })).raw).toContain(secret)
  await book.purge({ name: "pdf-2" })
  expect(onDisk()).toBe(false)
})

it("names a copy, whose bytes differ by its name, and a copy of that", async () => {
  const { book } = await leaked()
  await book.copy({ name: "pdf", to: "mine" })
  await book.copy({ name: "mine", to: "yours" })
  expect((await book.purge({ name: "pdf" })).kept).toContainEqual({ path: "SKILL.md", heldBy: ["mine", "yours"] })
})

it("names the version that still has the frontmatter", async () => {
  const { book } = await leaked()
  await book.edit({ name: "pdf", text: (await book.show({ name: "pdf" })).raw.replace(`Key: ${secret}`, "") })
  expect((await book.purge({ name: "pdf", at: 1 })).kept).toContainEqual({ path: "(frontmatter)", heldBy: ["pdf"] })
})

it("erases a plugin's skill with the file names and shared files of that version of the plugin", async () => {
  const folder = scratch()
  const book = await openLibrary({ store: join(folder, "library.sqlite") })
  const source = scratch({
    ".claude-plugin/plugin.json": '{"name": "kit"}',
    "skills/pdf/SKILL.md": skillText("pdf", "See [keys](../../KEYS.md)."),
    "skills/other/SKILL.md": skillText("other"),
    "KEYS.md": secret,
  })
  await book.add({ source })
  write(source, "KEYS.md", "None.")
  write(source, "skills/pdf/SKILL.md", skillText("pdf", "No [keys](../../KEYS.md)."))
  await book.pluginUpgrade({ id: "kit" })
  await expect(book.purge({ name: "kit:pdf" })).rejects.toMatchObject({
    remedies: [{ operation: "pluginRemove", input: { id: "kit" } }, { input: { at: null } }],
  })
  await book.purge({ name: "kit:pdf", at: 1 })
  expect(holdsSecret(folder)).toBe(false)
  expect((await book.readFile({ name: "pdf", path: "../../KEYS.md" })).content).toBe("None.")
  expect(await book.load({ name: "other" })).toMatchObject({ status: "loaded" })
  await expect(book.undo({ position: 2 })).rejects.toThrow("has been purged")
  expect(await book.verify()).toMatchObject({ ok: true })
})

it("erases a text that two versions were served alike, with the second of them", async () => {
  const { book, onDisk } = await leaked()
  await book.edit({ name: "pdf", path: "LICENSE.txt", text: "Changed." })
  await book.load({ name: "pdf", thread: "t" })
  await book.purge({ name: "pdf", at: 1 })
  await book.purge({ name: "pdf" })
  expect(onDisk()).toBe(false)
})

const claude = { agents: ["claude-code"] }

it("reaches a skill that came only through a project's lock file", async () => {
  const [author, colleague] = [newComputer(), newComputer()]
  await author.must("create", { text: skillText("pdf", secret) })
  await author.must("link", { names: ["pdf"], ...claude })
  copyFileSync(join(author.project, "skillbook.lock"), join(colleague.project, "skillbook.lock"))
  await colleague.must("install")
  const stored = async () => Buffer.from((await colleague.must("backup")).bytes).toString()
  expect(await colleague.must("list")).toEqual([])
  expect(await colleague.must("purge", { name: "pdf", dryRun: true })).toMatchObject({
    versions: 1,
    kept: [{ path: "SKILL.md", heldBy: [expect.stringContaining("the project")] }],
  })
  await colleague.must("unlink", { names: ["pdf"], ...claude })
  expect(await stored()).toContain(secret)
  expect(await colleague.must("purge", { name: "pdf" })).toMatchObject({ versions: 1, kept: [] })
  expect(await stored()).not.toContain(secret)
  expect(await colleague.must("verify")).toMatchObject({ ok: true })
})

it("spares what was saved from the folder of another skill, though that has a name which the purged one had", async () => {
  const { must, project } = newComputer()
  await must("create", { text: skillText("pdf") })
  await must("edit", { name: "pdf", text: skillText("docs") })
  await must("edit", { name: "docs", path: "mine.md", text: "Shared." })
  await must("create", { text: skillText("pdf", "Another.") })
  await must("link", { names: ["pdf"], ...claude })
  write(project, ".claude/skills/pdf/SKILL.md", skillText("pdf", "My only copy."))
  write(project, ".claude/skills/pdf/mine.md", "Shared.")
  await must("unlink", { names: ["pdf"], force: true, ...claude })
  const [{ change }] = await must("log", { limit: 1 })
  await must("purge", { name: "docs" })
  await must("undo", { change })
  expect(readFileSync(join(project, ".claude/skills/pdf/SKILL.md"), "utf8")).toContain("My only copy.")
})
