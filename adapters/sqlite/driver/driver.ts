/** What both drivers have of better-sqlite3's interface. Their errors have SQLite's codes, such as `SQLITE_BUSY`. */
export interface Database {
  readonly name: string
  /** True for a copy that no other connection can open. */
  readonly memory: boolean
  readonly inTransaction: boolean
  exec(sql: string): Database
  prepare<Parameters extends Array<unknown> = Array<unknown>, Result = unknown>(
    sql: string,
  ): Statement<Parameters, Result>
  close(): void
}

export interface Statement<Parameters extends Array<unknown>, Result> {
  /** From now on, gives the first column in place of each row. */
  pluck(): Statement<Parameters, Result>
  get(...parameters: Parameters): Result | undefined
  all(...parameters: Parameters): Array<Result>
  iterate(...parameters: Parameters): Iterable<Result>
  run(...parameters: Parameters): { readonly changes: number | bigint }
}

export interface OpenOptions {
  readonly readonly?: boolean
  readonly fileMustExist?: boolean
  /** How long to wait for a lock, in milliseconds. */
  readonly timeout?: number
}

export interface Driver {
  readonly open: (path: string, options: OpenOptions) => Database
  /** Opens a database's bytes for reading. */
  readonly openCopy: (bytes: Buffer) => Database
  /** An expression with which another thread opens `path` for reading. */
  readonly openInThread: () => string
}

export const sqliteError = (code: string, message: string): Error => Object.assign(new Error(message), { code })

export const pragma = (db: Database, text: string): unknown => db.prepare(`PRAGMA ${text}`).pluck().get()

/** Makes `work` run in a transaction, or as part of the one that is open. */
export const transaction =
  <Parameters extends Array<unknown>, Result>(
    db: Database,
    mode: "DEFERRED" | "IMMEDIATE" | "EXCLUSIVE",
    work: (...parameters: Parameters) => Result,
  ) =>
  (...parameters: Parameters): Result => {
    if (db.inTransaction) return work(...parameters)
    db.exec(`BEGIN ${mode}`)
    try {
      const result = work(...parameters)
      db.exec("COMMIT")
      return result
    } finally {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (db.inTransaction) db.exec("ROLLBACK")
    }
  }
