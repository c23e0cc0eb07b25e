// Node's own SQLite, made to behave as better-sqlite3 does.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { type Database, type Driver, type OpenOptions, type Statement, sqliteError } from "./driver.js"

/** Node 20's type definitions, which this is built with, lack the module. */
interface NodeStatement<Row> {
  setReturnArrays(enabled: boolean): void
  setAllowUnknownNamedParameters(enabled: boolean): void
  get(...parameters: Array<unknown>): Row | undefined
  all(...parameters: Array<unknown>): Array<Row>
  iterate(...parameters: Array<unknown>): Iterable<Row>
  run(...parameters: Array<unknown>): { readonly changes: number | bigint }
}

interface NodeDatabase {
  readonly isOpen: boolean
  readonly isTransaction: boolean
  exec(sql: string): void
  prepare<Row>(sql: string): NodeStatement<Row>
  close(): void
}

interface NodeSqlite {
  readonly DatabaseSync: new (path: string | URL, options: { readOnly: boolean; timeout: number }) => NodeDatabase
}

/** `backup` came in Node 22.16, with `timeout`, `isTransaction` and `setReturnArrays`. */
const isRecent = (module: object | undefined): module is NodeSqlite => module !== undefined && "backup" in module

/** Node gives SQLite's result codes as numbers. These are the ones that are told apart. */
const CODES: Readonly<Record<number, string>> = {
  3: "PERM",
  5: "BUSY",
  6: "LOCKED",
  8: "READONLY",
  11: "CORRUPT",
  13: "FULL",
  14: "CANTOPEN",
  15: "PROTOCOL",
  26: "NOTADB",
  778: "IOERR_WRITE",
  4874: "IOERR_SHMSIZE",
}

const withCodes = <A>(work: () => A): A => {
  try {
    return work()
  } catch (cause) {
    if (!(cause instanceof Error && "errcode" in cause && typeof cause.errcode === "number")) throw cause
    throw sqliteError(`SQLITE_${CODES[cause.errcode] ?? CODES[cause.errcode & 0xff] ?? "ERROR"}`, cause.message)
  }
}

const statementOf = <Parameters extends Array<unknown>, Result>(db: NodeDatabase, sql: string) => {
  const prepared = withCodes(() => db.prepare<Result & { readonly 0: Result }>(sql))
  prepared.setAllowUnknownNamedParameters(true)
  // Node's rows have no prototype.
  let resultOf = (row: Result & { readonly 0: Result }): Result => ({ ...row })
  const statement: Statement<Parameters, Result> = {
    pluck: () => {
      prepared.setReturnArrays(true)
      resultOf = (row) => row[0]
      return statement
    },
    get: (...parameters) => {
      const row = withCodes(() => prepared.get(...parameters))
      return row && resultOf(row)
    },
    all: (...parameters) => withCodes(() => prepared.all(...parameters)).map(resultOf),
    *iterate(...parameters) {
      for (const row of prepared.iterate(...parameters)) yield resultOf(row)
    },
    run: (...parameters) => withCodes(() => prepared.run(...parameters)),
  }
  return statement
}

const open = ({ DatabaseSync }: NodeSqlite, path: string, options: OpenOptions, afterClose?: () => void) => {
  const { readonly: readOnly = false, timeout = 5000, fileMustExist } = options
  const location = fileMustExist ? new URL("?mode=rw", pathToFileURL(path)) : path
  const db = withCodes(() => new DatabaseSync(location, { readOnly, timeout }))
  const database: Database = {
    name: path,
    memory: afterClose !== undefined,
    get inTransaction() {
      return db.isTransaction
    },
    exec: (sql) => {
      withCodes(() => db.exec(sql))
      return database
    },
    prepare: (sql) => statementOf(db, sql),
    close: () => {
      if (db.isOpen) db.close()
      afterClose?.()
    },
  }
  return database
}

/** Node 22 cannot open bytes, so they go to a temporary file. */
const openCopy = (sqlite: NodeSqlite, bytes: Buffer) => {
  const folder = mkdtempSync(join(tmpdir(), "skillbook-"))
  const remove = () => rmSync(folder, { recursive: true, force: true })
  try {
    writeFileSync(join(folder, "copy"), bytes)
    return open(sqlite, join(folder, "copy"), { readonly: true }, remove)
  } catch (cause) {
    remove()
    throw cause
  }
}

/** Node 22 prints a warning that the module is experimental, which a user can do nothing about. */
const loadQuietly = () => {
  const { emitWarning } = process
  process.emitWarning = () => {}
  const sqlite = process.getBuiltinModule("node:sqlite")
  process.emitWarning = emitWarning
  return sqlite
}

export const nodeDriver = (): Driver | undefined => {
  const sqlite = loadQuietly()
  if (!isRecent(sqlite)) return undefined
  return {
    open: (path, options) => open(sqlite, path, options),
    openCopy: (bytes) => openCopy(sqlite, bytes),
    openInThread: () => `new (require("node:sqlite").DatabaseSync)(path, { readOnly: true })`,
  }
}
