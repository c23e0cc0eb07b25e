import type { Digest } from "../../core/kernel/digest.js"
import type { EventQuery, Head, Page, Range, Row, Snapshot, StoredEvent } from "../../core/ledger/store/port.js"
import { boundsOf, byStream, firstName, prefixEnd, rangeEnd } from "../../core/ledger/store/rules.js"
import { rowStatement, statement } from "./database.js"
import { type Database, transaction } from "./driver/driver.js"
import { EVENT_LINES, eventOf, ROW_LINES, rowOf } from "./lines.js"

const eventsSql = ({ stream, types, newestFirst }: EventQuery) => {
  const filters = [...(stream === undefined ? [] : ["stream"]), ...(types ? ["type"] : [])]
  return `
    SELECT ${EVENT_LINES} FROM events ${filters.length > 0 ? `INDEXED BY events_by_${filters.join("_")}` : ""}
    WHERE position > :after AND position < :before
      ${stream === undefined ? "" : "AND stream = :stream"}
      ${types ? "AND type IN (SELECT value FROM json_each(:types))" : ""}
    ORDER BY position ${newestFirst ? "DESC" : "ASC"} LIMIT :limit`
}

export const readsOf = (db: Database) => {
  const library = statement<[], { format: number | null; position: number }>(db, "SELECT * FROM library")
  const head = statement<[string], Head>(db, "SELECT * FROM heads WHERE stream = ?")
  const range = rowStatement<[string, string, string], string>(
    db,
    (table) => `SELECT ${ROW_LINES} FROM ${table} WHERE stream = ? AND key >= ? AND key < ? ORDER BY key`,
  )
  const eventPage = statement<[string, number, number], string>(
    db,
    `SELECT ${EVENT_LINES} FROM events WHERE (stream, version) > (?, ?) ORDER BY stream, version LIMIT ?`,
  )
  const rowPage = statement<[string, string, number], string>(
    db,
    `SELECT ${ROW_LINES} FROM rows WHERE (stream, key) > (?, ?) ORDER BY stream, key LIMIT ?`,
  )
  const headPage = statement<[string, string, number], Head>(
    db,
    "SELECT * FROM heads WHERE stream >= ? AND stream < ? ORDER BY stream LIMIT ?",
  )
  const blob = statement<[string], Uint8Array>(db, "SELECT bytes FROM blobs WHERE digest = ?")
  const sizePage = statement<[string, number], { digest: Digest; size: number }>(
    db,
    "SELECT digest, length(bytes) AS size FROM blobs WHERE digest > ? ORDER BY digest LIMIT ?",
  )

  const rowsIn = (of: Range) => range(of.stream).pluck().all(of.stream, of.prefix, rangeEnd(of)).map(rowOf)

  return {
    snapshot: transaction(db, "DEFERRED", (streams: ReadonlyArray<string>, ranges: ReadonlyArray<Range>): Snapshot => {
      const state = library().get()
      return {
        format: state?.format ?? undefined,
        position: state?.position ?? 0,
        heads: byStream(streams.flatMap((stream) => head().get(stream) ?? [])),
        rows: ranges.flatMap(rowsIn),
      }
    }),
    events: (query: EventQuery) =>
      db
        .prepare<[object], string>(eventsSql(query))
        .pluck()
        .all({ ...boundsOf(query), stream: query.stream, types: JSON.stringify(query.types), limit: query.limit })
        .map(eventOf),
    eventsByStream: ({ after, limit }: Page<Pick<StoredEvent, "stream" | "version">>) => {
      // This scan jumps about the file. One pass in order first lets the system read ahead, and cache what it read.
      if (!after) db.exec("SELECT count(*) FROM events NOT INDEXED")
      return eventPage()
        .pluck()
        .all(after?.stream ?? "", after?.version ?? 0, limit)
        .map(eventOf)
    },
    rows: ({ after, limit }: Page<Omit<Row, "value">>) =>
      rowPage()
        .pluck()
        .all(after?.stream ?? "", after?.key ?? "", limit)
        .map(rowOf),
    heads: (page: Page<string> & { readonly prefix: string }) =>
      headPage().all(firstName(page), prefixEnd(page.prefix), page.limit),
    blobs: transaction(db, "DEFERRED", (digests: ReadonlyArray<Digest>) => {
      const found = new Map<Digest, Uint8Array>()
      const select = blob().pluck()
      for (const digest of digests) {
        const bytes = select.get(digest)
        if (bytes) found.set(digest, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length))
      }
      return found
    }),
    blobSizes: ({ after, limit }: Page<Digest>) => sizePage().all(after ?? "", limit),
  }
}
