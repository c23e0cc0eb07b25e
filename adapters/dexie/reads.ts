import { Dexie } from "dexie"
import type { Digest } from "../../core/kernel/digest.js"
import type { EventQuery, Page, Range, Row, Snapshot, StoredEvent } from "../../core/ledger/store/port.js"
import { boundsOf, byStream, firstName, mergePages, prefixEnd, rangeEnd } from "../../core/ledger/store/rules.js"
import type { Database } from "./database.js"

export const rowsIn = (db: Database, range: Range) =>
  db.rows.where("[stream+key]").between([range.stream, range.prefix], [range.stream, rangeEnd(range)])

export const readSnapshot = (db: Database, streams: ReadonlyArray<string>, ranges: ReadonlyArray<Range>) =>
  db.transaction("r", db.library, db.heads, db.rows, async (): Promise<Snapshot> => {
    const [state, heads, rows] = await Dexie.Promise.all([
      db.library.get("library"),
      db.heads.bulkGet([...streams]),
      Dexie.Promise.all(ranges.map((range) => rowsIn(db, range).toArray())),
    ])
    return {
      format: state?.format,
      position: state?.position ?? 0,
      heads: byStream(heads.filter((head) => head !== undefined)),
      rows: rows.flat(),
    }
  })

const eventsOfType = (db: Database, query: EventQuery, type: string | undefined) => {
  const { after, before } = boundsOf(query)
  if (after >= before) return []
  const filters = Object.entries({ stream: query.stream, type }).flatMap(([field, value]) =>
    value === undefined ? [] : { field, value },
  )
  const index = filters.length > 0 ? [...filters.map(({ field }) => field), "position"] : "position"
  const key = (position: number) => (filters.length > 0 ? [...filters.map(({ value }) => value), position] : position)
  const events = db.events.where(index).between(key(after), key(before), false, false)
  return (query.newestFirst ? events.reverse() : events).limit(query.limit).toArray()
}

export const readEvents = (db: Database, query: EventQuery) =>
  db.transaction("r", db.events, async () => {
    const types = [...new Set(query.types ?? [undefined])]
    return mergePages(query, await Dexie.Promise.all(types.map((type) => eventsOfType(db, query, type))))
  })

export const readEventsByStream = (db: Database, { after, limit }: Page<Pick<StoredEvent, "stream" | "version">>) =>
  db.events
    .where("[stream+version]")
    .above([after?.stream ?? "", after?.version ?? 0])
    .limit(limit)
    .toArray()

export const readRows = (db: Database, { after, limit }: Page<Omit<Row, "value">>) =>
  db.rows
    .where("[stream+key]")
    .above([after?.stream ?? "", after?.key ?? ""])
    .limit(limit)
    .toArray()

export const readHeads = (db: Database, page: Page<string> & { readonly prefix: string }) =>
  db.heads.where("stream").between(firstName(page), prefixEnd(page.prefix)).limit(page.limit).toArray()

export const readBlobs = async (db: Database, digests: ReadonlyArray<Digest>) => {
  const blobs = await db.blobs.bulkGet([...digests])
  return new Map(blobs.filter((blob) => blob !== undefined).map(({ digest, bytes }) => [digest, bytes]))
}

export const readBlobSizes = (db: Database, { after, limit }: Page<Digest>) =>
  db.sizes
    .where("digest")
    .above(after ?? "")
    .limit(limit)
    .toArray()
