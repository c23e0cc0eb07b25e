import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { memoryStore } from "../adapters/memory/store.js"
import { Failed } from "../core/kernel/errors.js"
import { FROM_CONTENT } from "../core/ledger/rows/indexes.js"
import { Store } from "../core/ledger/store/port.js"
import { openLibrary } from "./support/library.js"
import { seed } from "./support/needs.js"
import { scratch } from "./support/scratch.js"
import { stores } from "./support/stores.js"

const textOf = (name, description, body = "Go.") => `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`
const names = async (book, query) => (await book.search({ query })).map(({ name }) => name)

/** A library on the same store, with some of the store's methods replaced. */
const through = (layer, replace) =>
  openLibrary({
    store: Layer.provide(
      Layer.effect(
        Store,
        Effect.map(Store, (store) => ({ ...store, ...replace(store) })),
      ),
      layer,
    ),
  })

const readOnly = () => ({ commit: () => new Failed({ code: "store", message: "Read-only." }) })

const withoutIndex = (store) => ({
  ...readOnly(),
  read: (streams, ranges) =>
    store.read(
      streams,
      ranges.filter(({ prefix }) => !prefix.startsWith(FROM_CONTENT.prefix)),
    ),
})

const name = fc.constantFrom("a", "b", "notes", "cluster-c")
const words = fc
  .array(fc.constantFrom("deploy", "deploys", "cluster", "notes", "notebook", "改写"), { minLength: 1, maxLength: 4 })
  .map((some) => some.join(" "))
const text = fc.tuple(name, words, words).map((parts) => textOf(...parts))
const step = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant("create"), fc.record({ text })) },
  { weight: 3, arbitrary: fc.tuple(fc.constant("edit"), fc.record({ name, text })) },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom("disable", "enable", "remove", "purge"), fc.record({ name })) },
  fc.tuple(fc.constant("restore"), fc.record({ name, to: fc.integer({ min: 1, max: 6 }) })),
  fc.tuple(fc.constantFrom("undo", "undo", "rebuild"), fc.constant({})),
)

describe.each(stores)("the search index in $name", ({ name: kind, make }) => {
  it("ranks after any changes as one made afresh does, also for a reader that cannot write", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(step, fc.boolean()), { minLength: 10, maxLength: 14 }), async (steps) => {
        const store = await make()
        const [writer, other] = [await openLibrary({ store }), await openLibrary({ store })]
        const reader = await through(store, readOnly)
        for (const [[operation, input], searches] of steps) {
          await writer[operation](input).catch(({ code }) => expect(code).not.toBe("internal"))
          if (!searches) continue
          const fresh = await through(store, withoutIndex)
          for (const query of ["deploying notebok", "note 改"]) {
            const expected = await fresh.search({ query })
            for (const book of [reader, other, writer]) expect(await book.search({ query })).toEqual(expected)
          }
          await fresh.close()
        }
        await Promise.all([writer, other, reader].map((book) => book.close()))
      }),
      { seed, numRuns: kind === "memory" ? 15 : 1 },
    )
  })
})

it("leaves no purged word in the library's files", async () => {
  const folder = scratch()
  const book = await openLibrary({ store: join(folder, "library.db") })
  const holds = (word) => readdirSync(folder).some((file) => readFileSync(join(folder, file)).includes(word))
  // The index has the word in lower case, and nothing else does.
  await book.create({ text: textOf("leak", "Knows XYLOPHONES.") })
  await book.create({ text: textOf("kept", "Knows drums.") })
  expect([await names(book, "xyloph"), holds("xylophones")]).toEqual([["leak"], true])
  await book.purge({ name: "leak" })
  expect([holds("xylophones"), await names(book, "xyloph"), await names(book, "drum")]).toEqual([false, [], ["kept"]])
})

it("drops the words that a build without this index has purged", async () => {
  const store = memoryStore()
  const book = await openLibrary({ store })
  const older = await through(store, (inner) => ({ commit: (commit) => inner.commit({ ...commit, clear: [] }) }))
  const stored = () =>
    Effect.runPromise(
      Effect.provide(
        Effect.flatMap(Store, ({ read }) => read([], [FROM_CONTENT])),
        store,
      ),
    )
  await book.create({ text: textOf("leak", "Knows xylophones.") })
  await names(book, "drums")
  await older.purge({ name: "leak" })
  expect(JSON.stringify(await stored())).toContain("xylophones")
  await names(book, "drums")
  expect(JSON.stringify(await stored())).not.toContain("xylophones")
})

it("finds a host's builtins, and stores them for no other host", async () => {
  const store = memoryStore()
  const host = await openLibrary({ store, builtins: [textOf("own", "Feeds zebras.")] })
  await host.create({ text: textOf("shared", "Counts zebras and other animals.") })
  expect(await names(host, "zebra")).toEqual(["own", "shared"])
  expect(await names(await openLibrary({ store }), "zebra")).toEqual(["shared"])
})

it("looks past any number of better matches that are disabled", async () => {
  const book = await openLibrary()
  const many = Array.from({ length: 30 }, (_, n) => `zebra-${n}`)
  await book.add({
    source: scratch(Object.fromEntries(many.map((one) => [`${one}/SKILL.md`, textOf(one, "Zebras.")]))),
    all: true,
  })
  await book.create({ text: textOf("last", "Other things.", "A zebra.") })
  await book.disableMany({ names: many })
  expect(await book.search({ query: "zebra", limit: 1 })).toMatchObject([{ name: "last" }])
})

it("indexes once for searches that come together", async () => {
  const store = memoryStore()
  await (await openLibrary({ store })).create({ text: textOf("zoo", "Feeds zebras.") })
  let saves = 0
  const book = await through(store, (inner) => ({
    commit: (commit) => {
      saves++
      return Effect.delay(inner.commit(commit), 20)
    },
  }))
  const found = await Promise.all(["zeb", "zebr", "zebra"].map((query) => names(book, query)))
  expect([found.flat(), saves]).toEqual([["zoo", "zoo", "zoo"], 1])
})
