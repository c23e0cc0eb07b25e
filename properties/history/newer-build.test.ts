import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { memoryStore } from "../../adapters/memory/store.js"
import { Store } from "../../core/ledger/store/port.js"
import { skillText } from "../support/scratch.js"
import { builds, openBuild } from "../versions/builds.fixture.js"

const catalogRows = (build) =>
  build.run(Effect.flatMap(Store, (store) => store.read([], [{ stream: "catalog", prefix: "" }])))

const shared = async (older, newer) => {
  const store = memoryStore()
  const pair = { older: openBuild(builds[older], store), newer: openBuild(builds[newer], store) }
  await pair.older.create({ text: skillText("pdf") })
  await pair.newer.note("a", "one two")
  return pair
}

it.each([
  ["present", "withNotes"],
  ["present", "withSkippableNotes"],
  ["withNotes", "withNewRows"],
  ["withNotes", "withNewRecord"],
])("the build %s neither faults nor destroys what %s wrote, and backs it up", async (...names) => {
  const { older, newer } = await shared(...names)
  const before = await catalogRows(newer)
  const catalog = expect.arrayContaining([expect.stringContaining("rows of catalog")])
  expect(await older.verify()).toMatchObject({ ok: true, notChecked: catalog })
  expect(await older.rebuild()).toMatchObject({ repaired: 0, notRebuilt: catalog })
  expect(await catalogRows(newer)).toEqual(before)
  expect(await older.log({ name: "pdf" })).toHaveLength(1)
  expect(await newer.verify()).toMatchObject({ ok: true, notChecked: [] })

  const copy = openBuild(builds[names[1]], memoryStore())
  await copy.restoreBackup({ bytes: (await older.backup()).bytes })
  expect(await copy.noted("a")).toEqual(await newer.noted("a"))
  expect(await copy.verify()).toMatchObject({ ok: true, notChecked: [] })
})

it("refuses to undo or restore from a backup what it cannot read, and leaves the newer build able to", async () => {
  const { older, newer } = await shared("present", "withSkippableNotes")
  expect((await older.log()).at(-1).summary).toContain("unknown event NoteChanged")
  await expect(older.undo()).rejects.toThrow("a newer Skillbook made it")
  const { bytes } = await older.backup()
  await expect(openBuild(builds.present, memoryStore()).restoreBackup({ bytes })).rejects.toMatchObject({
    code: "newer-data",
  })
  await older.undo({ position: 1 })
  await newer.undo({ position: 2 })
  expect([await newer.list(), await newer.noted("a")]).toEqual([[], undefined])
})

it("says that rows of an older version are unchecked, and rebuilds them", async () => {
  const store = memoryStore()
  await openBuild(builds.withNotes, store).note("a", "one two")
  const newer = openBuild(builds.withNewRows, store)
  expect(await newer.verify()).toMatchObject({ ok: true, notChecked: [expect.stringContaining("older version")] })
  expect(await newer.rebuild()).toMatchObject({ repaired: 1, notRebuilt: [] })
  expect(await newer.verify()).toMatchObject({ ok: true, notChecked: [] })
  expect(await newer.noted("a")).toEqual({ words: ["one", "two"] })
})
