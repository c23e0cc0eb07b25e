// Each folder of fixtures/formats holds a library as a release stored it, and what that release said about it.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { gunzipSync } from "node:zlib"
import { IDBFactory, IDBKeyRange } from "fake-indexeddb"
import { describe, expect, it } from "vitest"
import { dexieStore } from "../../adapters/dexie/store.js"
import { newUser, root } from "../support/cli.js"
import { snapshot, write } from "../support/folders.js"
import { openLibrary } from "../support/library.js"
import { needs, postgresUrl } from "../support/needs.js"
import { scratchPostgres, sql } from "../support/postgres.js"
import { scratch, skillText } from "../support/scratch.js"
import { loadIndexedDb } from "./indexeddb-dump.js"

const folder = join(root, "properties/fixtures/formats")
const formats = readdirSync(folder)
const unpacked = (format, name) => gunzipSync(readFileSync(join(folder, format, `${name}.gz`)))
const parsed = (format, name) => JSON.parse(readFileSync(join(folder, format, name), "utf8"))

const ways = {
  SQLite: (format) => openLibrary({ store: join(scratch({ db: unpacked(format, "library.sqlite") }), "db") }),
  "a backup": async (format) => {
    const book = await openLibrary()
    await book.restoreBackup({ bytes: new Uint8Array(unpacked(format, "library.backup")) })
    return book
  },
  Dexie: async (format) => {
    const indexedDB = new IDBFactory()
    await loadIndexedDb(indexedDB, "library", String(unpacked(format, "library.indexeddb")))
    return openLibrary({ store: dexieStore("library", { indexedDB, IDBKeyRange }) })
  },
  ...(needs("SKILLBOOK_TEST_POSTGRES", postgresUrl) && {
    Postgres: async (format) => {
      const store = await scratchPostgres()
      await sql(store, String(unpacked(format, "library.sql")))
      return openLibrary({ store })
    },
  }),
}

it("has the fixtures of format 1", () => expect(formats).toContain("1"))

describe.each(formats)("format %s", (format) => {
  const said = parsed(format, "answers.json")

  it.each(Object.keys(ways))("opens whole from %s, undoes its last change, and takes new ones", async (way) => {
    const book = await ways[way](format)
    // First, so that it is read by key from a library that has no indexes yet.
    const [{ name, digest }] = said.find(({ method }) => method === "list").answer
    expect(await book.show({ name })).toMatchObject({ name, digest })
    for (const { method, input, answer } of said) expect(await book[method](input), method).toMatchObject(answer)

    const [last] = await book.log({ library: true, limit: 1 })
    const { change, position } = await book.undo()
    expect(change).toBe(last.change)
    expect(await book.list()).toEqual(await book.list({ at: position - 1 }))
    await book.create({ text: skillText("later") })
    expect(await book.verify()).toMatchObject({ ok: true })
  })

  it("finds a project's lock and folders in order, and makes the same folders from the lock alone", async () => {
    const files = parsed(format, "project.json")
    const cloneOf = (isTaken) => {
      const user = newUser()
      for (const [path, text] of Object.entries(files).filter(([path]) => isTaken(path))) {
        mkdirSync(dirname(join(user.cwd, path)), { recursive: true })
        if (text.startsWith("-> ")) symlinkSync(text.slice(3), join(user.cwd, path))
        else write(user.cwd, path, text)
      }
      return user
    }
    const [whole, bare] = [cloneOf(() => true), cloneOf((path) => !path.startsWith("."))]
    await whole.json(["install", "--check"])
    for (const user of [whole, bare]) {
      await user.json(["install"])
      expect(snapshot(user.cwd)).toEqual(files)
    }
  })
})
