import { expect, it } from "vitest"
import { openLibrary } from "../../../properties/support/library.js"
import { skillText } from "../../../properties/support/scratch.js"

const served = async () => {
  const book = await openLibrary()
  await book.create({ text: skillText("pdf", "First $1.") })
  await book.load({ name: "pdf", thread: "a" })
  await book.command({ line: "/pdf try", thread: "a" })
  await book.threadFork({ thread: "a", to: "b" })
  const texts = async (thread) => (await book.threadShow({ thread })).entries.map(({ text }) => text)
  return { book, texts }
}

it("keeps its texts and its loads through an edit, a removal, a rebuild and undo", async () => {
  const { book, texts } = await served()
  await book.edit({ name: "pdf", text: skillText("pdf", "Second.") })
  expect(await book.load({ name: "pdf", thread: "b" })).toMatchObject({ status: "loaded", text: "Second.\n" })
  await book.remove({ name: "pdf" })
  await book.rebuild()
  expect(await texts("b")).toEqual(["First $1.\n", "First try.\n", "", "Second.\n"])
  await book.undo()
  expect((await book.load({ name: "pdf", thread: "b" })).status).toBe("already-loaded")
  expect(await book.verify()).toMatchObject({ ok: true })
})

it("is passed over by undo, which takes back a site instruction's replacement instead", async () => {
  const { book, texts } = await served()
  for (const prompt of ["One.", "Two."]) await book.siteAdd({ pattern: "a.org", prompt })
  await book.index({ thread: "c", url: "a.org" })
  await book.undo()
  expect([await book.siteList(), await texts("c")]).toMatchObject([
    [{ prompt: "One." }],
    [expect.stringContaining("Two.")],
  ])
})

it("shows where a purge erased its texts", async () => {
  const { book, texts } = await served()
  await book.index({ thread: "b" })
  await book.purge({ name: "pdf" })
  expect(await texts("b")).toEqual(["[purged]", "[purged]", "", "[purged]"])
})
