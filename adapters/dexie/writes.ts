// A transaction that awaits anything but Dexie commits early, and a later failure no longer rolls it back.
// So every `await` in this file is on a Dexie promise.
import { Dexie } from "dexie"
import type { Commit, VersionConflict } from "../../core/ledger/store/port.js"
import { conflictOf, headsOf, placed } from "../../core/ledger/store/rules.js"
import type { Database } from "./database.js"
import { readSnapshot, rowsIn } from "./reads.js"

export const writeCommit = (db: Database, commit: Commit) =>
  db.transaction("rw", db.tables, async (): Promise<number | VersionConflict> => {
    const [earlier, before, held] = await Dexie.Promise.all([
      db.commits.get(commit.id),
      readSnapshot(db, [...commit.expected.keys()], []),
      db.sizes.bulkGet(commit.blobs.map(({ digest }) => digest)),
    ])
    if (earlier && commit.events.length > 0) return earlier.position
    const conflict = conflictOf(commit, (stream) => before.heads.get(stream))
    if (conflict) return conflict

    const blobs = commit.blobs.filter((_, index) => !held[index])
    const events = placed(commit, before.position)
    const position = before.position + events.length
    await Dexie.Promise.all(commit.clear.map((range) => rowsIn(db, range).delete()))
    await Dexie.Promise.all([
      // Storing a view would store the whole buffer behind it.
      db.blobs.bulkPut(blobs.map(({ digest, bytes }) => ({ digest, bytes: new Uint8Array(bytes) }))),
      db.sizes.bulkPut(blobs.map(({ digest, bytes }) => ({ digest, size: bytes.length }))),
      db.blobs.bulkDelete([...commit.erase]),
      db.sizes.bulkDelete([...commit.erase]),
      db.rows.bulkDelete(commit.remove.map(({ stream, key }): [string, string] => [stream, key])),
      db.rows.bulkPut(commit.put.map(({ stream, key, value }) => ({ stream, key, value }))),
      db.events.bulkAdd(events),
      db.heads.bulkPut(headsOf(events)),
      db.commits.bulkAdd(events.length > 0 ? [{ id: commit.id, position }] : []),
      db.library.put({ format: Math.max(before.format ?? commit.format, commit.format), position }, "library"),
    ])
    return position
  })
