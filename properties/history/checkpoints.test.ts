import { readFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { openSkillbook } from "../../hosts/embed/node.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"

const names = Array.from({ length: 200 }, (_, n) => `skill-${n}`)
/** What `list` gave after each change, and where that change ended. */
const past = []
let original: Buffer

beforeAll(async () => {
  const store = join(scratch(), "library.db")
  const book = await openSkillbook({ store })
  const note = async () => {
    const [{ position, time }] = await book.log({ limit: 1 })
    past.push({ position, time, skills: await book.list() })
  }
  const source = scratch(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)])))
  await book.add({ source, all: true })
  await note()
  for (let round = 0; round < 12; round++) {
    await book[round % 2 ? "enableMany" : "disableMany"]({ names: names.slice(round) })
    await note()
    await book.remove({ name: names[round] })
    await note()
  }
  await book.close()
  original = readFileSync(store)
})

const checkpointsIn = (store, change = "") => {
  const db = openDatabase(store).exec(change)
  const keys = db.prepare("SELECT key FROM index_rows WHERE key LIKE 'past-%/rows/%'").pluck().all()
  db.close()
  return keys.length
}

it.each([
  ["oldest first", (all) => all],
  ["newest first", (all) => all.toReversed()],
])("lists each earlier state as it was, %s, from the checkpoints that it makes", async (_, ordered) => {
  const store = join(scratch({ "library.db": original }), "library.db")
  const book = await openLibrary({ store })
  for (const { position, time, skills } of ordered(past)) {
    expect(await book.list({ at: position })).toEqual(skills)
    expect(await book.list({ at: time })).toEqual(past.findLast((then) => then.time === time).skills)
  }
  expect(checkpointsIn(store)).toBeGreaterThan(2)
  expect(checkpointsIn(store)).toBeLessThan(8)
  expect(await book.verify()).toMatchObject({ ok: true })
})

it("starts from a checkpoint, and does without one that is damaged", async () => {
  const store = join(scratch({ "library.db": original }), "library.db")
  const [book, { position, skills }] = [await openLibrary({ store }), past.at(-1)]
  await book.list({ at: position })
  checkpointsIn(store, "UPDATE index_rows SET value = '[]' WHERE key LIKE 'past-%/rows/%'")
  expect(await book.list({ at: position })).not.toEqual(skills)
  checkpointsIn(store, "UPDATE index_rows SET value = '[[' WHERE key LIKE 'past-%/rows/%'")
  expect(await book.list({ at: position })).toEqual(skills)
})

it("drops its checkpoints in a rebuild", async () => {
  const store = join(scratch({ "library.db": original }), "library.db")
  const book = await openLibrary({ store })
  await book.list({ at: past.at(-1).position })
  await book.rebuild()
  expect(checkpointsIn(store)).toBe(0)
})
