import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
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

it("a search reads only its words' part of the index, and indexes only the skills written since the last", async () => {
  const reads = []
  for (const size of [5, 150]) {
    const { writer, open } = await libraryOf(size)
    await writer.create({ text: skillText("zoo", "Feed the zebras.") })
    await writer.search({ query: "anything" })
    const steps = []
    for (const change of [
      () => {},
      () => writer.disable({ name: "s-3" }),
      () => writer.edit({ name: "s-4", text: skillText("s-4", "Changed.") }),
    ]) {
      await change()
      const { book, read } = await open()
      expect(await book.search({ query: "zebra" })).toMatchObject([{ name: "zoo" }])
      expect(read.rows).toBeLessThan(40)
      steps.push(read.blobs)
    }
    reads.push(steps)
  }
  // The result's card; then also the card, file list and text of the edited skill.
  expect(reads).toEqual([
    [1, 1, 4],
    [1, 1, 4],
  ])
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
