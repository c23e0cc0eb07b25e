import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { joined } from "../../core/delivery/paths.js"
import type { LibraryState } from "../../core/delivery/port.js"
import { Receipt, Write, Written } from "../../core/delivery/state.js"
import { type Database, transaction } from "../sqlite/driver/driver.js"
import { openDatabase } from "../sqlite/driver/open.js"
import { attempt } from "./attempt.js"

const TABLES = `
  CREATE TABLE IF NOT EXISTS written (address TEXT PRIMARY KEY, subject TEXT NOT NULL, value TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS written_by_subject ON written (subject);
  CREATE TABLE IF NOT EXISTS fields (name TEXT PRIMARY KEY, value TEXT NOT NULL);`

const decodeWritten = Schema.decodeUnknownSync(Schema.parseJson(Written))
const decodeWrites = Schema.decodeUnknownSync(Schema.parseJson(Schema.Array(Write)))
const decodeReceipt = Schema.decodeUnknownOption(Schema.parseJson(Receipt))

const field = (db: Database, name: string) => db.prepare("SELECT value FROM fields WHERE name = ?").pluck().get(name)

/** In SQLite, so that a change to one skill reads and writes one skill's rows. It holds paths and digests, never text. */
export const libraryStateIn = (folder: string, library: string): LibraryState => {
  const [file, receiptFile] = [join(folder, `${library}.sqlite`), join(folder, `${library}.json`)]
  const withDatabase = <A>(doing: string, work: (db: Database) => A) =>
    attempt(`${doing} ${file}`, () => {
      const db = openDatabase(file)
      try {
        return transaction(db, "DEFERRED", () => work(db.exec(TABLES)))()
      } finally {
        db.close()
      }
    })
  const receiptVersion = () => {
    const stats = statSync(receiptFile, { throwIfNoEntry: false })
    return stats && `${stats.mtimeMs} ${stats.size}`
  }

  return {
    written: (subjects) =>
      withDatabase("read", (db) => {
        const select = db.prepare("SELECT value FROM written WHERE subject = ?").pluck()
        return subjects.flatMap((subject) => select.all(subject).map((value) => decodeWritten(value)))
      }),
    pending: withDatabase("read", (db) => decodeWrites(field(db, "pending") ?? "[]")),
    receipt: withDatabase("read", (db) => {
      const version = receiptVersion()
      if (version === undefined || version === field(db, "receipt")) return undefined
      return Option.getOrUndefined(decodeReceipt(readFileSync(receiptFile, "utf8")))
    }),
    save: ({ put = [], remove = [], pending, receiptImported }) =>
      withDatabase("write", (db) => {
        const insert = db.prepare("INSERT OR REPLACE INTO written VALUES (?, ?, ?)")
        const drop = db.prepare("DELETE FROM written WHERE address = ?")
        for (const record of put) insert.run(joined(record.root, record.path), record.subject, JSON.stringify(record))
        for (const address of remove) drop.run(address)
        const fields = { pending: pending && JSON.stringify(pending), receipt: receiptImported && receiptVersion() }
        for (const [name, value] of Object.entries(fields)) {
          if (value && value !== (field(db, name) ?? "[]"))
            db.prepare("INSERT OR REPLACE INTO fields VALUES (?, ?)").run(name, value)
        }
      }),
  }
}
