import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { memoryStore } from "../../adapters/memory/store.js"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { Store } from "../../core/ledger/store/port.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import { stores } from "../support/stores.js"

const folderOf = (size) =>
  scratch(Object.fromEntries(Array.from({ length: size }, (_, n) => [`s${n}/SKILL.md`, skillText(`s${n}`)])))

/** How many events, rows and blobs each command reads in a new process, beside so many other skills. */
const readsBeside = async (size) => {
  let reads = 0
  const counted =
    (read, sizeOf) =>
    (...input) =>
      Effect.tap(read(...input), (found) => {
        reads += sizeOf(found)
      })
  const store = Layer.map(memoryStore(), (services) => {
    const port = Context.get(services, Store)
    return Context.make(Store, {
      ...port,
      // Keys that share a bucket of the event index add its rows, not events.
      read: counted(port.read, ({ rows }) => rows.filter(({ key }) => !key.includes("/key/")).length),
      events: counted(port.events, ({ length }) => length),
      eventsByStream: counted(port.eventsByStream, ({ length }) => length),
      blobs: counted(port.blobs, ({ size }) => size),
    })
  })
  const book = await openLibrary({ store })
  await book.add({ source: folderOf(size), all: true })
  await book.edit({ name: "s7", text: skillText("s7", "Edited.") })
  const counts = {}
  for (const [method, input] of [
    ["log", { name: "s7" }],
    ["diff", { name: "s7" }],
    ["undo", {}],
    ["restore", { name: "s7", to: size + 1 }],
    ["purge", { name: "s7" }],
  ]) {
    const fresh = await openLibrary({ store })
    reads = 0
    await fresh[method](input)
    counts[method] = reads
  }
  return counts
}

it("reads as much of one skill's history beside 400 skills as beside 100", async () => {
  const [few, many] = [await readsBeside(100), await readsBeside(400)]
  expect(Math.min(...Object.values(few))).toBeGreaterThan(0)
  expect(many).toEqual(few)
})

const sharing = async (book) => {
  const source = scratch({
    "a/SKILL.md": skillText("a"),
    "a/shared.md": "Shared.",
    "b/SKILL.md": skillText("b"),
    "b/shared.md": "Shared.",
  })
  await book.add({ source, all: true })
}

it.each(stores)("finds what else holds a file in a library restored without indexes, on $name", async ({ make }) => {
  const original = await openLibrary()
  await sharing(original)
  const book = await openLibrary({ store: await make() })
  await book.restoreBackup({ bytes: (await original.backup()).bytes })
  await book.disable({ name: "b" })
  expect((await book.purge({ name: "a" })).kept).toEqual([{ path: "shared.md", heldBy: ["b"] }])
  expect((await book.export({ name: "b", format: "dir" })).files).toHaveLength(2)
  expect(await book.verify()).toMatchObject({ ok: true, notChecked: [] })
})

it.each([
  ["a lost name", "DELETE FROM index_rows WHERE key LIKE 'name/b/%'"],
  ["an extra name", "INSERT INTO index_rows VALUES ('indexes', 'name/c/x', '')"],
  ["lost events", "DELETE FROM index_rows WHERE key LIKE 'events-1/key/%'"],
  ["a lost change", "DELETE FROM index_rows WHERE key LIKE 'events-1/change/%'"],
])("verify finds %s in an index, and rebuild repairs it", async (_, tamper) => {
  const store = join(scratch(), "library.sqlite")
  const book = await openLibrary({ store })
  await sharing(book)
  const db = openDatabase(store)
  expect(db.prepare(tamper).run().changes).toBeGreaterThan(0)
  db.close()
  expect((await book.verify()).problems).toMatchObject([{ code: "stale-projection" }])
  expect(await book.rebuild()).toMatchObject({ repaired: 1 })
  expect(await book.verify()).toMatchObject({ ok: true })
  expect(await (await openLibrary({ store })).log({ name: "b" })).toMatchObject([{ extent: { skills: 2 } }])
})
