import type { Commit, Snapshot, VersionConflict } from "../../core/ledger/store/port.js"
import { conflictOf, headsOf, placed, prefixEnd } from "../../core/ledger/store/rules.js"
import { rowStatement, statement } from "./database.js"
import { type Database, pragma, sqliteError, transaction } from "./driver/driver.js"

export const writerOf = (db: Database, snapshot: (streams: ReadonlyArray<string>) => Snapshot) => {
  const answer = statement<[string], { position: number }>(db, "SELECT position FROM commits WHERE id = ?")
  // Node's driver binds some empty arrays as NULL.
  const putBlob = statement(db, "INSERT INTO blobs VALUES (?, coalesce(?, x'')) ON CONFLICT DO NOTHING")
  const eraseBlob = statement(db, "DELETE FROM blobs WHERE digest = ?")
  const clearRows = rowStatement(db, (table) => `DELETE FROM ${table} WHERE stream = ? AND key >= ? AND key < ?`)
  const removeRow = rowStatement(db, (table) => `DELETE FROM ${table} WHERE stream = ? AND key = ?`)
  const putRow = rowStatement(
    db,
    (table) => `INSERT INTO ${table} VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value`,
  )
  const putEvent = statement(db, "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)")
  const putHead = statement(db, "REPLACE INTO heads VALUES (?, ?, ?, ?)")
  const putAnswer = statement(db, "INSERT INTO commits VALUES (?, ?)")
  const advance = statement(db, "UPDATE library SET format = ?, position = ?")

  return transaction(db, "IMMEDIATE", (commit: Commit): number | VersionConflict => {
    const earlier = commit.events.length > 0 && answer().get(commit.id)
    if (earlier) return earlier.position
    const before = snapshot([...commit.expected.keys()])
    const conflict = conflictOf(commit, (stream) => before.heads.get(stream))
    if (conflict) return conflict

    // Small blobs are the ones that a listing reads, so they are kept together on few pages.
    const blobs = commit.blobs.toSorted((a, b) => a.bytes.length - b.bytes.length)
    for (const { digest, bytes } of blobs) putBlob().run(digest, bytes)
    for (const digest of commit.erase) eraseBlob().run(digest)
    for (const { stream, prefix } of commit.clear) clearRows(stream).run(stream, prefix, prefixEnd(prefix))
    for (const { stream, key } of commit.remove) removeRow(stream).run(stream, key)
    for (const { stream, key, value } of commit.put) putRow(stream).run(stream, key, value)
    const events = placed(commit, before.position)
    for (const { position, stream, version, type, change, payload, hash } of events) {
      putEvent().run(position, stream, version, type, change, payload, hash)
    }
    for (const { stream, version, hash, position } of headsOf(events)) putHead().run(stream, version, hash, position)
    const position = before.position + events.length
    if (events.length > 0) putAnswer().run(commit.id, position)
    advance().run(Math.max(before.format ?? commit.format, commit.format), position)
    return position
  })
}

/** `secure_delete` zeroes a deleted row, but not copies left behind when pages split. Rewriting the file does. */
export const rewriteFile = (db: Database): Database => db.exec("VACUUM")

/** The write-ahead log holds earlier versions of pages until it is emptied, which any reader can hold up. */
export const emptyLog = (db: Database) => {
  const busy = pragma(db, "wal_checkpoint(TRUNCATE)")
  if (busy) throw sqliteError("SQLITE_BUSY", "the write-ahead log is in use")
}
