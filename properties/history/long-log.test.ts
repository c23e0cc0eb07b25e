import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { growLog, startLog } from "../bench/long-log.js"
import { newUser } from "../support/cli.js"
import { openLibrary } from "../support/library.js"
import { scratch } from "../support/scratch.js"

let original: Buffer

// Long enough for several pages of events and of rows, and for SQLite's own check to get a thread.
beforeAll(async () => {
  const path = join(scratch(), "library.db")
  await growLog(path, await startLog(path), 5000)
  original = readFileSync(path)
})

const copy = () => join(scratch({ "library.db": original }), "library.db")

it("finds and mends stale and stray rows on every page", async () => {
  const store = copy()
  const db = openDatabase(store)
  const stale = db.prepare("DELETE FROM rows WHERE stream LIKE '%0' AND key LIKE '%0' RETURNING stream").pluck().all()
  expect(stale.length).toBeGreaterThan(5)
  const strays = ["a", "thread//8", "z"]
  for (const stream of strays) db.prepare("INSERT INTO rows VALUES (?, 'key', '1')").run(stream)
  db.close()
  const harmed = new Set([...stale, ...strays]).size
  const book = await openLibrary({ store })
  expect((await book.verify()).problems.map(({ code }) => code)).toEqual(Array(harmed).fill("stale-projection"))
  expect((await book.rebuild()).repaired).toBe(harmed)
  expect(await book.verify()).toMatchObject({ ok: true, events: 5000 })
})

it("names a damaged index that no replay reads, and a backup saves the library", async () => {
  const store = copy()
  const db = openDatabase(store)
  const page = db.prepare("SELECT pageno FROM dbstat WHERE name = 'events_by_type' AND pagetype = 'leaf'").pluck().get()
  db.close()
  const file = readFileSync(store)
  file.write("x", file.lastIndexOf("Skill", page * 4096 - 5))
  writeFileSync(store, file)

  const user = newUser()
  const { status, stdout } = await user.run(["--store", store, "verify"])
  expect([status, stdout]).toEqual([1, expect.stringContaining("index events_by_type")])
  await user.json(["--store", store, "backup", "--out", "saved"])
  await user.json(["restore-backup", "saved"])
  expect(await user.json(["verify"])).toMatchObject({ ok: true, events: 5000 })
})
