import { accessSync, constants, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import Sqlite, { type Database } from "better-sqlite3"
import { refuseForeignLog, sizeOf, versionOf, watchPaths } from "./files.js"

/** The path that keeps this user from writing to the database, if any. SQLite also makes files beside it. */
export const unwritablePath = (file: string): string | undefined =>
  [dirname(file), file].find((path) => {
    try {
      accessSync(path, constants.W_OK)
      return false
    } catch {
      return true
    }
  })

/** The database's bytes with its log applied, which SQLite does only where it can write. */
const withLogApplied = (file: string) => {
  const folder = mkdtempSync(join(tmpdir(), "skillbook-"))
  try {
    for (const suffix of ["", "-wal"]) writeFileSync(join(folder, `copy${suffix}`), readFileSync(file + suffix))
    const copy = new Sqlite(join(folder, "copy"))
    try {
      return copy.serialize()
    } finally {
      copy.close()
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** SQLite reads a file in place only if its log and the log's index exist. Otherwise this reads a copy in memory. */
export const openReadOnly = (file: string): { readonly db: Database; readonly isCurrent: () => boolean } => {
  refuseForeignLog(file)
  if (existsSync(`${file}-wal`) && existsSync(`${file}-shm`)) {
    return { db: new Sqlite(file, { readonly: true, timeout: 25 }), isCurrent: watchPaths(file, `${file}-wal`) }
  }
  const version = versionOf(file)
  const isCurrent = () => versionOf(file) === version
  const bytes = sizeOf(`${file}-wal`) > 0 ? withLogApplied(file) : readFileSync(file)
  if (!isCurrent()) throw new Sqlite.SqliteError("it changed while it was read", "SQLITE_BUSY")
  // These two bytes of the header ask for a write-ahead log, which a database in memory cannot have.
  bytes.subarray(18, 20).fill(1)
  return { db: new Sqlite(bytes, { readonly: true }), isCurrent }
}
