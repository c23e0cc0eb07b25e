import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"

const preset = { id: "fast", name: "Quick preset", base: { connectionId: "c", modelId: "m" } }

/** A library in which the blobs that hold `text` have been harmed. Another skill has been purged, to be told apart. */
const harmed = async (harm, text) => {
  const store = join(scratch(), "library.sqlite")
  const book = await openLibrary({ store })
  await book.create({ text: skillText("gone") })
  await book.purge({ name: "gone" })
  await book.create({ text: skillText("pdf", "First.") })
  await book.edit({ name: "pdf", text: skillText("pdf", "Second.") })
  await book.load({ name: "pdf", thread: "t" })
  await book.siteAdd({ pattern: "shop.test", prompt: "Mind the basket." })
  const kit = { ".claude-plugin/plugin.json": '{"name": "kit"}', "presets/fast.json": JSON.stringify(preset) }
  await book.add({ source: scratch({ ...kit, "skills/other/SKILL.md": skillText("other") }) })
  const db = openDatabase(store)
  expect(db.prepare(`${harm} WHERE instr(CAST(bytes AS TEXT), ?)`).run(text).changes).toBeGreaterThan(0)
  db.close()
  return openLibrary({ store })
}

describe.each([
  ["missing", "DELETE FROM blobs", "is missing"],
  ["corrupt", "UPDATE blobs SET bytes = CAST(replace(CAST(bytes AS TEXT), 'e', 'a') AS BLOB)", "does not match"],
])("a %s blob is damage", (_, harm, fault) => {
  it.each([
    [
      "Second.",
      [
        ["show", { name: "pdf" }],
        ["load", { name: "pdf", thread: "u" }],
        ["export", { name: "pdf" }],
        ["diff", { name: "pdf" }],
        ["threadShow", { thread: "t" }],
        ["restore", { name: "pdf", to: 5 }],
      ],
    ],
    [
      '"description":"Does pdf',
      [
        ["list", {}],
        ["index", {}],
        ["search", { query: "pdf" }],
      ],
    ],
    ["basket", [["siteList", {}]]],
    [
      "Quick preset",
      [
        ["presetList", {}],
        ["presetShow", { id: "kit:fast" }],
      ],
    ],
  ])("where it held %s", async (text, reads) => {
    const book = await harmed(harm, text)
    for (const [method, input] of reads) {
      await expect(book[method](input), method).rejects.toMatchObject({
        code: "damaged",
        message: expect.stringContaining(fault),
        remedies: [{ operation: "verify" }],
      })
    }
    expect(await book.list({ at: 1 })).toMatchObject([{ description: "[purged]" }])
  })
})
