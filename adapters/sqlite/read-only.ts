import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { type Database, pragma, sqliteError } from "./driver/driver.js"
import { driver, openDatabase } from "./driver/open.js"
import { sizeOf, versionOf, watchPaths } from "./files.js"
import { refuseForeignLog } from "./old-log.js"

/** The database's bytes with its log applied, which SQLite does only where it can write. */
const withLogApplied = (file: string) => {
  const folder = mkdtempSync(join(tmpdir(), "skillbook-"))
  try {
    for (const suffix of ["", "-wal"]) writeFileSync(join(folder, `copy${suffix}`), readFileSync(file + suffix))
    const copy = openDatabase(join(folder, "copy"))
    try {
      pragma(copy, "wal_checkpoint(TRUNCATE)")
    } finally {
      copy.close()
    }
    return readFileSync(join(folder, "copy"))
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** SQLite reads a file in place only if its log and the log's index exist. Otherwise this reads a copy. */
export const openReadOnly = (file: string): { readonly db: Database; readonly isCurrent: () => boolean } => {
  refuseForeignLog(file)
  if (existsSync(`${file}-wal`) && existsSync(`${file}-shm`)) {
    return { db: openDatabase(file, { readonly: true, timeout: 25 }), isCurrent: watchPaths(file, `${file}-wal`) }
  }
  const version = versionOf(file)
  const isCurrent = () => versionOf(file) === version
  const bytes = sizeOf(`${file}-wal`) > 0 ? withLogApplied(file) : readFileSync(file)
  if (!isCurrent()) throw sqliteError("SQLITE_BUSY", "it changed while it was read")
  // These two bytes of the header ask for a write-ahead log, which the copy cannot have.
  bytes.subarray(18, 20).fill(1)
  return { db: driver().openCopy(bytes), isCurrent }
}
