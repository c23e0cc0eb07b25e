import { closeSync, existsSync, mkdirSync, openSync } from "node:fs"
import { dirname } from "node:path"
import Sqlite, { type Database } from "better-sqlite3"
import { INDEXES } from "../../core/ledger/store/port.js"
import { newerLayout } from "../../core/ledger/store/rules.js"
import { foreignFile } from "./failure.js"

/** "Skbk", which tells a library from any other SQLite file. */
const applicationId = 0x536b626b
const layout = 1

const tables = `
  CREATE TABLE library (format INTEGER, position INTEGER NOT NULL) STRICT;
  INSERT INTO library VALUES (NULL, 0);
  CREATE TABLE commits (id TEXT PRIMARY KEY, position INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE events (
    position INTEGER PRIMARY KEY, stream TEXT NOT NULL, version INTEGER NOT NULL,
    type TEXT NOT NULL, change TEXT NOT NULL, payload TEXT NOT NULL, hash TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX events_by_version ON events (stream, version);
  -- Every index ends with the position, so each filter reads its page in order.
  CREATE INDEX events_by_stream ON events (stream);
  CREATE INDEX events_by_type ON events (type);
  CREATE INDEX events_by_stream_type ON events (stream, type);
  CREATE TABLE heads (
    stream TEXT PRIMARY KEY, version INTEGER NOT NULL, hash TEXT NOT NULL, position INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE rows (
    stream TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (stream, key)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE blobs (digest TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;
  PRAGMA application_id = ${applicationId};
  PRAGMA user_version = ${layout};
`

/** It came after the others. Builds that do not know it leave it alone, so it does not raise the layout. */
const indexTable = `CREATE TABLE IF NOT EXISTS index_rows (
  stream TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (stream, key)
) STRICT, WITHOUT ROWID`

/** Whether the tables are yet to be made. Throws for a file that this build must not touch. */
const isBlank = (db: Database, path: string) => {
  const id = db.pragma("application_id", { simple: true })
  if (id === 0 && db.pragma("schema_version", { simple: true }) === 0) return true
  if (id !== applicationId) throw foreignFile(path)
  if (Number(db.pragma("user_version", { simple: true })) > layout) throw newerLayout(path)
  return false
}

const prepare = (db: Database, path: string) => {
  const blank = db.transaction(isBlank)(db, path)
  db.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = ${16 * 1024 * 1024};
  `)
  // Another process may have made the tables since, so the question is asked again under the write lock.
  if (blank) db.transaction(() => isBlank(db, path) && db.exec(`${tables} ${indexTable}`)).immediate()
  db.exec(indexTable)
}

/** Opens the file, making it for its owner alone if it is new. */
export const openDatabase = (path: string): Database => {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    closeSync(openSync(path, "a", 0o600))
  }
  // SQLite's own wait for a lock blocks the process, so it is short and the store tries again.
  const db = new Sqlite(path, { timeout: 25 })
  try {
    prepare(db, path)
    return db
  } catch (cause) {
    db.close()
    throw cause
  }
}

/** Prepares each statement when first used, so that opening costs nothing for those a command never runs. */
export const statement = <Parameters extends Array<unknown>, Result = never>(db: Database, sql: string) => {
  let prepared: Sqlite.Statement<Parameters, Result> | undefined
  return () => {
    prepared ??= db.prepare<Parameters, Result>(sql)
    return prepared
  }
}

/** A statement on the table that holds a stream's rows. */
export const rowStatement = <Parameters extends Array<unknown>, Result = never>(
  db: Database,
  sql: (table: string) => string,
) => {
  const [rows, indexRows] = [
    statement<Parameters, Result>(db, sql("rows")),
    statement<Parameters, Result>(db, sql("index_rows")),
  ]
  return (stream: string) => (stream === INDEXES ? indexRows() : rows())
}
