// SQLite finds its write-ahead log (`-wal`) and that log's index (`-shm`) by name alone. If the database is moved or
// replaced and they stay, it applies them to whatever file comes next. This module tells whose they are.
import { accessSync, constants, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"

export const stat = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false })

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

export const ownerFile = (file: string) => `${file}-owner`

/** Records which database the log belongs to. Call it before writing to the log. */
export const recordLogOwner = (file: string): void =>
  writeFileSync(ownerFile(file), `${identityOf(`${file}-wal`)} ${identityOf(file)}`, { mode: 0o600 })

export const forgetLogOwner = (file: string): void => {
  if (!stat(`${file}-wal`)) rmSync(ownerFile(file), { force: true })
}

/** A log with no record, as after copying the whole folder, is taken to be the file's own. */
export const hasForeignLog = (file: string) => {
  try {
    const [log, database] = readFileSync(ownerFile(file), "utf8").split(" ")
    // If the log is gone, its index may still be there.
    return [log, "none"].includes(identityOf(`${file}-wal`)) && database !== identityOf(file)
  } catch {
    return false
  }
}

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
