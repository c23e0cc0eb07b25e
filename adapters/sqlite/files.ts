// SQLite finds its write-ahead log (`-wal`) and that log's index (`-shm`) by name alone. If the database is moved or
// replaced and they stay, it applies them to whatever file comes next. This module keeps them with their own file.
import { linkSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { foreignLog } from "./failure.js"

const stat = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false })

export const sizeOf = (path: string): number => Number(stat(path)?.size ?? 0)

/** Changes when another file takes the path. The birth time tells apart files that reuse an inode. */
const identityOf = (path: string) => {
  const found = stat(path)
  return found ? `${found.ino}:${found.birthtimeNs}` : "none"
}

/** Gives a check that the same files are still at these paths. */
export const watchPaths = (...paths: ReadonlyArray<string>): (() => boolean) => {
  const inodes = paths.map((path) => stat(path)?.ino)
  return () => paths.every((path, n) => stat(path)?.ino === inodes[n])
}

/** Changes whenever the database or its log is written or replaced. */
export const versionOf = (file: string): string =>
  [stat(file), stat(`${file}-wal`)].map((found) => `${found?.ino}:${found?.size}:${found?.mtimeNs}`).join(" ")

const ownerFile = (file: string) => `${file}-owner`

/** Records which database the log belongs to. Call it before writing to the log. */
export const recordLogOwner = (file: string): void =>
  writeFileSync(ownerFile(file), `${identityOf(`${file}-wal`)} ${identityOf(file)}`, { mode: 0o600 })

export const forgetLogOwner = (file: string): void => {
  if (!stat(`${file}-wal`)) rmSync(ownerFile(file), { force: true })
}

/** A log with no record, as after copying the whole folder, is taken to be the file's own. */
const hasForeignLog = (file: string) => {
  try {
    const [log, database] = readFileSync(ownerFile(file), "utf8").split(" ")
    // If the log is gone, its index may still be there.
    return [log, "none"].includes(identityOf(`${file}-wal`)) && database !== identityOf(file)
  } catch {
    return false
  }
}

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
