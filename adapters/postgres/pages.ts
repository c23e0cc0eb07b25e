import type { Digest } from "../../core/kernel/digest.js"
import type { EventQuery, Head, Row, StoredEvent, StorePort } from "../../core/ledger/store/port.js"
import { boundsOf, firstName, prefixEnd } from "../../core/ledger/store/rules.js"
import type { Connection } from "./connection.js"

/** The first column of the index that serves a query, and the value wanted in it. */
const filterOf = ({ stream, types }: EventQuery) => {
  if (stream === undefined) return types && { column: "type", value: "w.wanted_type" }
  return types
    ? { column: "stream || chr(10) || type", value: "w.wanted_stream || chr(10) || w.wanted_type" }
    : { column: "stream || chr(10)", value: "w.wanted_stream || chr(10)" }
}

/**
 * A page for each type, merged. Row comparisons and the index's own order leave the planner no way but that index:
 * given `type = …` it would walk the whole log by position for a type that it takes to be common.
 */
const eventsSql = (query: EventQuery) => {
  const filter = filterOf(query)
  const direction = query.newestFirst ? "DESC" : "ASC"
  const page = filter
    ? `(${filter.column}, position) > (${filter.value}, $1) AND (${filter.column}, position) < (${filter.value}, $2)
       ORDER BY ${filter.column} ${direction}, position ${direction}`
    : `position > $1 AND position < $2 ORDER BY position ${direction}`
  return `
    SELECT e.* FROM (SELECT $4::text AS wanted_stream, unnest($5::text[]) AS wanted_type) w,
      LATERAL (SELECT * FROM skillbook_events WHERE ${page} LIMIT $3) e
    ORDER BY position ${direction} LIMIT $3`
}

export const pagesOf = ({ query }: Connection): Omit<StorePort, "read" | "blobs" | "commit"> => ({
  events: (wanted) => {
    const { after, before } = boundsOf(wanted)
    return query<StoredEvent>({
      text: eventsSql(wanted),
      values: [after, before, wanted.limit, wanted.stream, [...new Set(wanted.types ?? [null])]],
    })
  },
  eventsByStream: ({ after, limit }) =>
    query<StoredEvent>({
      text: "SELECT * FROM skillbook_events WHERE (stream, version) > ($1, $2) ORDER BY stream, version LIMIT $3",
      values: [after?.stream ?? "", after?.version ?? 0, limit],
    }),
  rows: ({ after, limit }) =>
    query<Row>({
      text: "SELECT * FROM skillbook_rows WHERE (stream, key) > ($1, $2) ORDER BY stream, key LIMIT $3",
      values: [after?.stream ?? "", after?.key ?? "", limit],
    }),
  heads: (page) =>
    query<Head>({
      text: "SELECT * FROM skillbook_heads WHERE stream >= $1 AND stream < $2 ORDER BY stream LIMIT $3",
      values: [firstName(page), prefixEnd(page.prefix), page.limit],
    }),
  blobSizes: ({ after, limit }) =>
    query<{ digest: Digest; size: number }>({
      text: "SELECT digest, length(bytes) AS size FROM skillbook_blobs WHERE digest > $1 ORDER BY digest LIMIT $2",
      values: [after ?? "", limit],
    }),
})
