// Keeps the write-ahead log of a database that was moved or replaced from being applied to the next one.
import { linkSync, rmSync } from "node:fs"
import { foreignLog } from "./failure.js"
import { hasForeignLog, ownerFile, sizeOf, stat } from "./files.js"

/** Throws if the log holds changes to a database that this file has replaced. */
export const refuseForeignLog = (file: string): void => {
  if (sizeOf(`${file}-wal`) > 0 && hasForeignLog(file)) throw foreignLog(file)
}

/** Makes a file safe to open where another has been. Gives the new path of that one's log, if it held changes. */
export const separateFromOldLog = (file: string): string | undefined => {
  const log = `${file}-wal`
  // In this order: a log that was there while the database was still empty cannot be its own.
  const old = stat(log)
  if (old?.size && sizeOf(file) === 0) {
    // SQLite deletes the log of an empty database, so a second name is enough to keep it.
    const kept = `${log}.${old.mtimeMs}.old`
    if (!stat(kept)) linkSync(log, kept)
    return kept
  }
  if (!hasForeignLog(file)) return undefined
  if (old?.size) throw foreignLog(file)
  for (const path of [ownerFile(file), `${file}-shm`, log]) rmSync(path, { force: true })
  return undefined
}
