import { join } from "node:path"
import { expect, it } from "vitest"
import { nodeHashing } from "../../adapters/sha256/node.js"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { hashOf } from "../../core/ledger/events/seal.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"

/** Positions: 1 and 2 created, 3 disabled, 4 loaded. Then `tamper` goes behind the library's back. */
const tampered = async (tamper) => {
  const store = join(scratch(), "library.sqlite")
  const book = await openLibrary({ store })
  await book.create({ text: skillText("pdf") })
  await book.create({ text: skillText("notes") })
  await book.disable({ name: "pdf" })
  await book.load({ name: "notes", thread: "t" })
  const db = openDatabase(store)
  if (typeof tamper === "string") db.exec(tamper)
  else tamper(db)
  db.close()
  return book
}

const rehashed = (position) => (db) => {
  const event = db.prepare("SELECT * FROM events WHERE position = ?").get(position)
  const payload = event.payload.replace("tester", "other")
  db.prepare("UPDATE events SET payload = ?, hash = ? WHERE position = ?").run(
    payload,
    hashOf(nodeHashing, { ...event, payload }),
    position,
  )
}
const pdfText = "CAST(bytes AS TEXT) LIKE '%Steps of pdf%'"

it.each([
  [
    "an edited event",
    "UPDATE events SET payload = replace(payload, 'tester', 'other') WHERE position = 2",
    "edited-event",
    2,
  ],
  ["an edit with a fresh hash", rehashed(2), "edited-event", 3],
  ["such an edit at the end of a stream", rehashed(4), "edited-event", 4],
  ["a missing event", "DELETE FROM events WHERE position = 2", "missing-event", 2],
  ["a missing last event", "DELETE FROM events WHERE position = 4", "missing-event", 4],
  [
    "swapped events",
    "UPDATE events SET position = -position WHERE position < 3; UPDATE events SET position = 3 + position WHERE position < 0",
    "reordered-event",
    1,
  ],
  ["a damaged blob", `UPDATE blobs SET bytes = x'00' WHERE ${pdfText}`, "damaged-blob", 1],
  ["a missing blob", `DELETE FROM blobs WHERE ${pdfText}`, "missing-blob", 1],
])("finds %s, and says where", async (_, tamper, code, position) => {
  const { ok, problems } = await (await tampered(tamper)).verify()
  expect(ok).toBe(false)
  expect(problems).toContainEqual(expect.objectContaining({ code, position }))
})

it.each([
  ["a wrong row", "UPDATE rows SET value = 'true' WHERE value = 'false'"],
  ["no rows", "DELETE FROM rows"],
  ["an extra row", "INSERT INTO rows VALUES ('catalog', 'skill-switch/x', 'true')"],
  ["rows of no stream", "INSERT INTO rows VALUES ('thread//x', 'a/b', 'true')"],
])("finds %s, which rebuild mends", async (_, tamper) => {
  const book = await tampered(tamper)
  await book.list()
  expect((await book.verify()).problems[0]).toMatchObject({ code: "stale-projection" })
  expect((await book.rebuild()).repaired).toBeGreaterThan(0)
  expect(await book.verify()).toMatchObject({ ok: true, events: 4 })
  expect(await book.list()).toMatchObject([{ enabled: true }, { name: "pdf", enabled: false }])
  expect(await book.load({ name: "notes", thread: "t" })).toMatchObject({ status: "already-loaded" })
})

it.each([
  "DELETE FROM events WHERE position = 2",
  "UPDATE events SET payload = '{' WHERE position = 2",
  "DELETE FROM heads",
])("does not advise a rebuild that would be refused, after %s", async (tamper) => {
  const { ok, problems } = await (await tampered(tamper)).verify()
  expect([ok, problems.filter(({ code }) => code === "stale-projection")]).toEqual([false, []])
})

it("neither rebuilds from a damaged log nor backs it up", async () => {
  const book = await tampered("DELETE FROM events WHERE position = 2")
  await expect(book.rebuild()).rejects.toMatchObject({ code: "damaged" })
  await expect(book.backup()).rejects.toThrow("Event 2")
  expect(await book.list()).toHaveLength(2)
})

it("refuses to write over a newer build's data", async () => {
  const book = await tampered("UPDATE library SET format = 3")
  await expect(book.enable({ name: "pdf" })).rejects.toMatchObject({ code: "newer-data" })
  expect(await book.log()).toHaveLength(4)
})
