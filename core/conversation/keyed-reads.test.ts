import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import MiniSearch from "minisearch"
import { expect, it, onTestFinished, vi } from "vitest"
import { memoryStore } from "../../adapters/memory/store.js"
import { openLibrary } from "../../properties/support/library.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { Store } from "../ledger/store/port.js"

/** A library of `size` skills and a plugin. `open` gives a new reader of it, which counts what it reads. */
const libraryOf = async (size) => {
  const store = await Effect.runPromise(Effect.provide(Store, memoryStore()))
  const writer = await openLibrary({ store: Layer.succeed(Store, store) })
  const many = Array.from({ length: size }, (_, n) => [`s-${n}/SKILL.md`, skillText(`s-${n}`)])
  await writer.add({ source: scratch(Object.fromEntries(many)), all: true })
  const plugin = {
    ".claude-plugin/plugin.json": '{"name":"kit"}',
    "skills/one/SKILL.md": skillText("one"),
    "skills/two/SKILL.md": skillText("two"),
  }
  await writer.add({ source: scratch(plugin), all: true })
  await writer.load({ name: "s-0", thread: "t" })
  const open = async () => {
    const read = { rows: 0, blobs: 0 }
    const counting = {
      ...store,
      read: (...args) =>
        Effect.tap(store.read(...args), ({ rows }) => {
          read.rows += rows.length
        }),
      blobs: (digests) =>
        Effect.tap(store.blobs(digests), () => {
          read.blobs += digests.length
        }),
    }
    return { read, book: await openLibrary({ store: Layer.succeed(Store, counting) }) }
  }
  return { writer, open }
}

it("reads as many rows for one skill or thread in a large library as in a small one", async () => {
  const libraries = [await libraryOf(2), await libraryOf(40)]
  for (const [name, input] of [
    ["load", { name: "s-1" }],
    ["load", { name: "kit:one", thread: "t" }],
    ["readFile", { name: "s-1", path: "SKILL.md" }],
    ["readFile", { name: "one", path: "../two/SKILL.md" }],
    ["command", { line: "/s-1 now", thread: "t" }],
    ["command", { line: "/kit:two" }],
    ["commandShow", { line: "/s-1" }],
    ["threadFork", { thread: "t", to: "u" }],
    ["threadShow", { thread: "u" }],
    ["threadList", {}],
    ["threadReset", { thread: "t" }],
    ["promptServerList", {}],
  ]) {
    const reads = []
    for (const { open } of libraries) {
      const { book, read } = await open()
      await book[name](input)
      reads.push({ name, ...read })
    }
    expect(reads[1]).toEqual(reads[0])
  }
})

it("reads a skill's text once until the catalog changes", async () => {
  const { writer, open } = await libraryOf(2)
  const { book, read } = await open()
  await book.load({ name: "s-1" })
  const first = read.blobs
  await book.load({ name: "s-1" })
  expect(read.blobs).toBe(first)
  await writer.edit({ name: "s-1", text: skillText("s-1", "Changed.") })
  expect((await book.load({ name: "s-1" })).text).toContain("Changed.")
})

it("indexes nothing after a toggle, and one skill after an edit or an add", async () => {
  const { writer, open } = await libraryOf(20)
  const { book, read } = await open()
  const found = async (query) => (await book.search({ query })).map(({ name }) => name)
  expect(await found("s-3")).toContain("s-3")
  const add = vi.spyOn(MiniSearch.prototype, "add")
  onTestFinished(() => add.mockRestore())
  const indexed = () => add.mock.calls.flatMap(([{ name }]) => name ?? [])
  const before = read.blobs

  await writer.disable({ name: "s-3" })
  expect(await found("s-3")).not.toContain("s-3")
  await writer.pluginDisable({ id: "kit" })
  expect(await found("two")).toEqual([])
  expect([indexed(), read.blobs]).toEqual([[], before])

  await writer.edit({ name: "s-4", text: "---\nname: s-4\ndescription: Feeds zebras.\n---\nGo.\n" })
  expect(await found("zebra")).toEqual(["s-4"])
  await writer.create({ text: skillText("late") })
  expect(await found("late")).toEqual(["late"])
  await writer.remove({ name: "s-4" })
  expect(await found("zebra")).toEqual([])
  expect([indexed(), read.blobs]).toEqual([["s 4", "late"], before + 2])
})

it("suggests for a page what is on and for that page now", async () => {
  const book = await openLibrary()
  const text = (name, site) => skillText(name, "Go.", `panelot:\n  sites: [${site}]\n  auto_suggest: true\n`)
  const suggested = async () => (await book.suggest({ url: "a.example" })).map(({ name }) => name)
  await book.create({ text: text("second", "a.example") })
  expect(await suggested()).toEqual(["second"])
  await book.create({ text: text("first", "b.example") })
  await book.disable({ name: "second" })
  expect(await suggested()).toEqual([])
  await book.enable({ name: "second" })
  expect(await suggested()).toEqual(["second"])
  await book.edit({ name: "first", text: text("first", "a.example") })
  expect(await suggested()).toEqual(["first", "second"])
})
