// Each folder of fixtures/formats holds a library as a release stored it, and what that release said about it.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { openLibrary } from "./support/library.js"
import { scratch, skillText } from "./support/scratch.js"

const folder = join(import.meta.dirname, "fixtures/formats")
const formats = readdirSync(folder)
const unpacked = (format, name) => gunzipSync(readFileSync(join(folder, format, `${name}.gz`)))

const ways = {
  "its SQLite file": (format) =>
    openLibrary({ store: join(scratch({ db: unpacked(format, "library.sqlite") }), "db") }),
  "its backup": async (format) => {
    const book = await openLibrary()
    await book.restoreBackup({ bytes: new Uint8Array(unpacked(format, "library.backup")) })
    return book
  },
}

it("has a fixture of format 1", () => expect(formats).toContain("1"))

describe.each(formats)("format %s", (format) => {
  const said = JSON.parse(readFileSync(join(folder, format, "answers.json"), "utf8"))

  it.each(Object.keys(ways))("opens whole from %s, and takes new changes", async (way) => {
    const book = await ways[way](format)
    for (const { method, input, answer } of said) expect(await book[method](input), method).toMatchObject(answer)
    await book.undo()
    await book.create({ text: skillText("later") })
    expect(await book.verify()).toMatchObject({ ok: true })
  })
})
