import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import fc from "fast-check"
import { expect, it } from "vitest"
import { memoryStore } from "../../../adapters/memory/store.js"
import { seed } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { stores } from "../../../properties/support/stores.js"
import { withStore } from "../../../properties/support/with-store.js"
import { builds, openBuild } from "../../../properties/versions/builds.fixture.js"
import { domains } from "../../app/domains.js"
import { lookUp, skillNamed } from "../../catalog/skill/find.js"
import { isEnabled, skills } from "../../catalog/skill/tables.js"
import { currentCatalog, readCatalog } from "../library.js"
import { selecting, together } from "../rows/selection.js"
import { Store } from "../store/port.js"

const names = ["a", "a-2", "ab", "é"]
const name = fc.constantFrom(...names)
const commands = fc.oneof(
  name.map((name) => ["create", { text: skillText(name) }]),
  fc.tuple(name, name).map(([name, to]) => ["edit", { name, text: skillText(to, "Edited.") }]),
  fc.tuple(fc.constantFrom("disable", "remove"), name).map(([operation, name]) => [operation, { name }]),
  fc.constant(["undo", {}]),
)
const refusals = ["name-taken", "not-found", "cannot-undo"]

const found = (catalog) =>
  names.map((name) => lookUp(catalog, name)).map((skill) => skill && [skill, isEnabled(catalog, skill)])

it.each(stores)("reads the same by key, from memory and afresh, whoever wrote, on $name", async ({ make }) => {
  const steps = fc.array(fc.tuple(fc.constantFrom("byKey", "inMemory", "withoutIndexes"), commands), {
    minLength: 8,
    maxLength: 16,
  })
  const byName = together(names.map((name) => skillNamed(name)))
  await fc.assert(
    fc.asyncProperty(steps, async (steps) => {
      const store = await make()
      const open = () => openBuild(builds.present, store)
      const [inMemory, withoutIndexes] = [open(), openBuild({ domains: { ...domains, indexes: [] } }, store)]
      await Promise.all([inMemory.list(), withoutIndexes.list()])
      for (const [who, [operation, input]] of steps) {
        const writer = { inMemory, withoutIndexes }[who] ?? open()
        await writer[operation](input).catch((error) => expect(refusals).toContain(error.code))
        const afresh = found(await open().run(currentCatalog))
        expect(found(await open().run(readCatalog(byName)))).toEqual(afresh)
        expect(found(await inMemory.run(readCatalog(byName)))).toEqual(afresh)
      }
    }),
    { seed, numRuns: 2 },
  )
})

const counting = (store, count) =>
  Layer.map(store, (services) => {
    const port = Context.get(services, Store)
    const read = (streams, ranges) => Effect.tap(port.read(streams, ranges), ({ rows }) => void count(rows.length))
    return Context.make(Store, { ...port, read })
  })

it.each([
  ["load", { name: "s1", thread: "t" }],
  ["disable", { name: "s1" }],
  ["show", { name: "s1" }],
])("reads as many rows for %s among 200 skills as among 2, and none again after a toggle", async (operation, input) => {
  const rowsRead = async (size) => {
    const store = memoryStore()
    const source = scratch(
      Object.fromEntries(Array.from({ length: size }, (_, n) => [`s${n}/SKILL.md`, skillText(`s${n}`)])),
    )
    const other = openBuild(builds.present, store)
    await other.add({ source, all: true })
    let rows = 0
    const counted = openBuild(
      builds.present,
      counting(store, (more) => {
        rows += more
      }),
    )
    await counted[operation](input)
    const cold = rows
    await counted.list()
    await other.disable({ name: "s0" })
    rows = 0
    expect((await counted.list())[0]).toMatchObject({ name: "s0", enabled: false })
    return { cold, afterToggle: rows }
  }
  expect(await rowsRead(200)).toEqual(await rowsRead(2))
})

it("never lets a row that was not read pass for an absent one", async () => {
  const catalog = await openBuild(builds.present, memoryStore()).run(readCatalog(selecting(skills.row("asked"))))
  expect(catalog.get(skills, "asked")).toBeUndefined()
  expect(() => catalog.get(skills, "other")).toThrow("skill/other")
  expect(() => catalog.all(skills)).toThrow("selection")
})

it("shows a running process what another's rebuild repaired", async () => {
  const store = memoryStore()
  const [running, other] = [openBuild(builds.present, store), openBuild(builds.present, store)]
  await other.create({ text: skillText("a") })
  const [{ data }] = await other.log()
  const { key, value } = skills.put(data.skill.id, { ...data.skill, name: "wrong" })
  const damage = { id: "", format: 1, expected: new Map(), events: [], blobs: [], erase: [], clear: [], remove: [] }
  await withStore(store, (port) => port.commit({ ...damage, put: [{ stream: "catalog", key, value }] }))
  expect(await running.list()).toMatchObject([{ name: "wrong" }])
  await other.rebuild()
  expect(await running.list()).toMatchObject([{ name: "a" }])
})
