import { closeSync, existsSync, mkdirSync, openSync, realpathSync } from "node:fs"
import { dirname } from "node:path"
import { prepareForReading, prepareForWriting } from "./database.js"
import { type Database, pragma } from "./driver/driver.js"
import { openDatabase } from "./driver/open.js"
import { moved, readOnly } from "./failure.js"
import { forgetLogOwner, recordLogOwner, unwritablePath, watchPaths } from "./files.js"
import { separateFromOldLog } from "./old-log.js"
import { openReadOnly } from "./read-only.js"

const IDLE_MS = 1000

export interface Connection {
  readonly db: Database
  readonly isWritable: boolean
  /** Where the log of a database that was at this path before has been kept. */
  readonly oldLog?: string | undefined
  /** False once `db` no longer shows the file at the path. */
  readonly isCurrent: () => boolean
  /** Runs a write. Throws unless it went to the file at the path. */
  readonly write: <A>(work: () => A) => A
  readonly close: () => void
}

const closingOnError = (db: Database, prepare: () => void) => {
  try {
    prepare()
  } catch (cause) {
    db.close()
    throw cause
  }
}

/** A failure loses nothing: the log stays, and SQLite reads it. */
const ifPossible = (work: () => unknown) => {
  try {
    work()
  } catch {}
}

const connectReadOnly = (path: string, file: string, unwritable: string): Connection => {
  const { db, isCurrent } = openReadOnly(file)
  closingOnError(db, () => prepareForReading(db, path))
  const write = () => {
    throw readOnly(path, unwritable)
  }
  return { db, isWritable: false, isCurrent, write, close: () => db.close() }
}

const connectWritable = (path: string, file: string): Connection => {
  const oldLog = separateFromOldLog(file)
  const isInPlace = watchPaths(path)
  // SQLite's own wait for a lock blocks the process, so it is short and the store tries again.
  const db = openDatabase(file, { timeout: 25, fileMustExist: true })
  closingOnError(db, () => prepareForWriting(db, path))
  const hasItsLog = watchPaths(`${file}-wal`)
  const isCurrent = () => isInPlace() && hasItsLog()

  // Commits move from the log into the file once writing pauses, so that a file which is moved or copied is complete.
  const checkpoint = () => ifPossible(() => isCurrent() && pragma(db, "wal_checkpoint(TRUNCATE)"))
  let idle: NodeJS.Timeout | undefined

  return {
    db,
    isWritable: true,
    oldLog,
    isCurrent,
    write: (work) => {
      if (!idle) recordLogOwner(file)
      idle = idle?.refresh() ?? setTimeout(checkpoint, IDLE_MS).unref()
      const result = work()
      if (!isCurrent()) throw moved(path)
      return result
    },
    close: () => {
      if (idle) checkpoint()
      clearTimeout(idle)
      // SQLite leaves the log alone when it closes a file that has moved.
      db.close()
      ifPossible(() => forgetLogOwner(file))
    },
  }
}

/** Opens the file, making it for its owner alone if it is new. */
export const connect = (path: string): Connection => {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    closeSync(openSync(path, "a", 0o600))
  }
  // The log lies beside the target of a symbolic link.
  const file = realpathSync.native(path)
  const unwritable = unwritablePath(file)
  return unwritable === undefined ? connectWritable(path, file) : connectReadOnly(path, file, unwritable)
}
