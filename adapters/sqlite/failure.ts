import { Failed, reasonOf } from "../../core/kernel/errors.js"

export const foreignFile = (path: string) =>
  new Failed({
    code: "damaged",
    message: `${path} is not a Skillbook library, or its beginning is damaged. Name another file with --store, or move this one aside and run "skillbook restore-backup FILE". It was left as it is.`,
  })

/** What SQLite or the file system threw, in terms of what the user can do about it. */
export const failureOf = (path: string, cause: unknown): Failed => {
  if (cause instanceof Failed) return cause
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : ""
  const reason = reasonOf(cause)
  if (code === "SQLITE_NOTADB") return foreignFile(path)
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) {
    return new Failed({
      code: "busy",
      message: `Another process keeps ${path} locked. Try again when it has finished.`,
    })
  }
  // Growing the WAL's index on a full disk, and passing a quota, are reported as plain I/O errors.
  if (/^(SQLITE_FULL|SQLITE_IOERR_(SHMSIZE|WRITE)|ENOSPC|EDQUOT)$/.test(code)) {
    return new Failed({
      code: "store-full",
      message: `There is no room to write ${path} (${reason}). Free some disk space and try again; the library is as it was.`,
    })
  }
  if (code.startsWith("SQLITE_CORRUPT") || /^no such (table|index|column)/.test(reason)) {
    return new Failed({
      code: "damaged",
      message: `The library ${path} is damaged (${reason}). Move it aside and run "skillbook restore-backup FILE".`,
    })
  }
  const advice = /^(SQLITE_(CANTOPEN|READONLY|PERM)|E[A-Z]+$)/.test(code)
    ? " Check that it is a file in a folder you may write to, or name another with --store."
    : ""
  return new Failed({ code: "store", message: `Could not use the library ${path}: ${reason}.${advice}` })
}
