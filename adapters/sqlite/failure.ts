import { Failed, reasonOf, remedy, retryWith } from "../../core/kernel/errors.js"

const anotherFile = retryWith("use another library", { store: null })
const restore = remedy("fill a new library from a backup", "restoreBackup", { file: null })

const recovery = (path: string) =>
  `Move it aside, together with ${path}-wal if there is one, and restart any server or agent that has it open.`

export const foreignFile = (path: string) =>
  new Failed({
    code: "damaged",
    message: `${path} is not a Skillbook library, or its beginning is damaged. It was left as it is.\nIf it was your library: ${recovery(path)}`,
    facts: { path },
    remedies: [restore, anotherFile],
  })

export const foreignLog = (path: string) =>
  new Failed({
    code: "store",
    message: `${path} was replaced, and ${path}-wal holds changes to the file that was there before. Nothing was changed.\nMove ${path}-wal beside that file, or delete it to give those changes up, and delete ${path}-shm.`,
    facts: { path },
  })

export const moved = (path: string) =>
  new Failed({
    code: "store",
    message: `The library ${path} was moved, deleted or replaced while this program had it open. Restart the program to use the library that is there now.`,
    facts: { path },
  })

export const readOnly = (path: string, unwritable: string) =>
  new Failed({
    code: "store",
    message: `The library ${path} is read-only, as this user cannot write to ${unwritable}. Nothing was changed.`,
    facts: { path, unwritable },
    remedies: [anotherFile],
  })

export const notRewritten = (path: string, { code }: Failed) =>
  new Failed({
    code,
    message: `The content is out of the library, but ${path} could not be rewritten (${code}), so traces may remain in it. A new file made from a backup has none.`,
    facts: { path },
    remedies: [remedy("make that backup", "backup", { out: null }), restore],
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
      message: `The library ${path} is damaged (${reason}).\n${recovery(path)}`,
      facts: { path, reason },
      remedies: [restore],
    })
  }
  const [message, facts] = [`Could not use the library ${path}: ${reason}.`, { path, reason }]
  if (!/^(SQLITE_(CANTOPEN|READONLY|PERM)|E[A-Z]+$)/.test(code)) return new Failed({ code: "store", message, facts })
  return new Failed({
    code: "store",
    message: `${message} Check that it is a file in a folder you may write to.`,
    facts,
    remedies: [anotherFile],
  })
}
