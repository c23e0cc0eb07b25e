// Reads a library's file without Effect, for commands whose time is mostly start-up. It handles only the ordinary
// case: anything else throws, and the caller then goes the usual way, which knows what to do or say.
import { hash } from "node:crypto"
import { realpathSync } from "node:fs"
import { availableDriver } from "./driver/available.js"
import { type Database, pragma, transaction } from "./driver/driver.js"
import { forgetLogOwner, hasForeignLog, sizeOf, unwritablePath } from "./files.js"
import { APPLICATION_ID, LAYOUT } from "./identity.js"
import { ROW_LINES, rowOf } from "./lines.js"

export function requireOrdinary(condition: unknown): asserts condition {
  if (!condition) throw new Error("This is no case for a quick read")
}

const readsOf = (db: Database) => {
  const under = (table: string, stream: string) => (prefix: string) =>
    db
      .prepare<[string, string, string], string>(
        `SELECT ${ROW_LINES} FROM ${table} WHERE stream = ? AND key >= ? AND key < ? ORDER BY key`,
      )
      .pluck()
      .all(stream, prefix, `${prefix}\x7f`)
      .map(rowOf)
  const blob = db.prepare<[string], string>("SELECT CAST(bytes AS TEXT) FROM blobs WHERE digest = ?").pluck()
  return {
    catalogRows: under("rows", "catalog"),
    indexRows: under("index_rows", "indexes"),
    catalogHash: () => db.prepare<[], string>("SELECT hash FROM heads WHERE stream = 'catalog'").pluck().get(),
    hasEventAfter: (position: number, type: string) =>
      db.prepare("SELECT 1 FROM events INDEXED BY events_by_type WHERE type = ? AND position > ?").get(type, position),
    /** A blob that is there, whole, and valid UTF-8. */
    text: (digest: string) => {
      const text = blob.get(digest)
      requireOrdinary(text !== undefined && `sha256:${hash("sha256", text)}` === digest)
      return text
    },
  }
}

export type QuickReads = ReturnType<typeof readsOf>

/** Runs `read` on the library as of one moment. */
export const readQuickly = <A>(path: string, read: (library: QuickReads) => A): A => {
  const [file, driver] = [realpathSync.native(path), availableDriver()]
  // Opening such a file could harm a log beside it, or leave files that its owner cannot write.
  requireOrdinary(driver && sizeOf(file) > 0 && !hasForeignLog(file) && !unwritablePath(file))
  const db = driver.open(file, { timeout: 25, fileMustExist: true })
  try {
    // The last connection to close moves what a killed process left in the log into the file.
    db.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    return transaction(db, "DEFERRED", () => {
      requireOrdinary(pragma(db, "application_id") === APPLICATION_ID && pragma(db, "user_version") === LAYOUT)
      return read(readsOf(db))
    })()
  } finally {
    db.close()
    forgetLogOwner(file)
  }
}
