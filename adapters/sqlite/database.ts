import { rmSync } from "node:fs"
import { INDEXES } from "../../core/ledger/store/port.js"
import { newerLayout } from "../../core/ledger/store/rules.js"
import { type Database, pragma, type Statement, transaction } from "./driver/driver.js"
import { foreignFile, readOnly } from "./failure.js"
import { APPLICATION_ID, LAYOUT } from "./identity.js"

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
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${LAYOUT};
`

/** It came after the others. Builds that do not know it leave it alone, so it does not raise the layout. */
const indexTable = `TABLE IF NOT EXISTS index_rows (
  stream TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (stream, key)
) STRICT, WITHOUT ROWID`

/** Whether the tables are yet to be made. Throws for a file that this build must not touch. */
const isBlank = (db: Database, path: string) => {
  const id = pragma(db, "application_id")
  if (id === 0 && pragma(db, "schema_version") === 0) return true
  if (id !== APPLICATION_ID) throw foreignFile(path)
  if (Number(pragma(db, "user_version")) > LAYOUT) throw newerLayout(path)
  return false
}

/** A process that has an earlier file open still uses the log's index. The lock shows that none uses it for this file. */
const removeOldLogIndex = (db: Database) =>
  transaction(db, "EXCLUSIVE", () => {
    if (pragma(db, "journal_mode") !== "wal") rmSync(`${db.name}-shm`, { force: true })
  })()

/** Sets a connection up, and makes the tables that are missing. */
export const prepareForWriting = (db: Database, path: string): void => {
  const blank = transaction(db, "DEFERRED", isBlank)(db, path)
  if (blank) removeOldLogIndex(db)
  db.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA cache_size = -16000;
    PRAGMA journal_size_limit = ${16 * 1024 * 1024};
  `)
  // Another process may have made the tables since, so the question is asked again under the write lock.
  if (blank) transaction(db, "IMMEDIATE", () => isBlank(db, path) && db.exec(tables))()
  db.exec(`CREATE ${indexTable}`)
}

/** A library without a table of indexes gets an empty one in memory, and is then read without them. */
export const prepareForReading = (db: Database, path: string): void => {
  if (transaction(db, "DEFERRED", isBlank)(db, path)) throw readOnly(path, path)
  if (db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'index_rows'").get()) return
  db.exec(`PRAGMA temp_store = MEMORY; CREATE TEMP ${indexTable}`)
}

/** Prepares each statement when first used, so that opening costs nothing for those a command never runs. */
export const statement = <Parameters extends Array<unknown>, Result = never>(db: Database, sql: string) => {
  let prepared: Statement<Parameters, Result> | undefined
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
