import type { Digest } from "../../core/kernel/digest.js"
import type { Head, Range, Row, Snapshot, StorePort } from "../../core/ledger/store/port.js"
import { INDEXES } from "../../core/ledger/store/port.js"
import { byStream, rangeEnd } from "../../core/ledger/store/rules.js"
import type { Connection, Shared } from "./connection.js"

const FEW = 16

const indexRows = `UNION ALL
  SELECT s.stream, * FROM skillbook_index_rows WHERE s.stream = '${INDEXES}' AND key >= s.first AND key < s.last`

/** One statement sees one moment. `OFFSET 0` keeps each lookup on its index, whatever size the planner assumes. */
const snapshotSql = (hasIndexes: boolean) => `
  SELECT format, position,
    (SELECT json_agg(h) FROM unnest($1::text[]) s(stream),
      LATERAL (SELECT * FROM skillbook_heads WHERE stream = s.stream OFFSET 0) h) AS heads,
    (SELECT json_agg((
      SELECT json_agg(r ORDER BY key) FROM (
        SELECT * FROM skillbook_rows WHERE stream = s.stream AND key >= s.first AND key < s.last
        ${hasIndexes ? indexRows : ""}
      ) r
    ) ORDER BY n) FROM unnest($2::text[], $3::text[], $4::text[]) WITH ORDINALITY s(stream, first, last, n)) AS ranges
  FROM skillbook_library LIMIT 1`

interface Wanted {
  readonly streams: ReadonlyArray<string>
  readonly ranges: ReadonlyArray<Range>
}

interface Found {
  readonly format: number | null
  readonly position: number
  readonly heads: ReadonlyArray<Head> | null
  readonly ranges: ReadonlyArray<ReadonlyArray<Row> | null> | null
}

const snapshots = (text: string): Shared<Wanted, Found, Snapshot> => ({
  statement: (all) => {
    const streams = new Set(all.flatMap(({ streams }) => streams))
    const ranges = all.flatMap(({ ranges }) => ranges)
    const values = [
      [...streams],
      ranges.map(({ stream }) => stream),
      ranges.map(({ prefix }) => prefix),
      ranges.map(rangeEnd),
    ]
    return { text, values }
  },
  answer: ([found], { streams, ranges }, earlier) => {
    const heads = byStream(found?.heads ?? [])
    const start = earlier.reduce((sum, { ranges }) => sum + ranges.length, 0)
    return {
      format: found?.format ?? undefined,
      position: found?.position ?? 0,
      heads: byStream(streams.flatMap((stream) => heads.get(stream) ?? [])),
      rows: found?.ranges?.slice(start, start + ranges.length).flatMap((rows) => rows ?? []) ?? [],
    }
  },
  isSmall: ({ streams, ranges }) =>
    streams.length + ranges.length <= FEW && ranges.every(({ prefix }) => prefix !== ""),
})

const blobs: Shared<ReadonlyArray<Digest>, { digest: Digest; bytes: Buffer }, ReadonlyMap<Digest, Uint8Array>> = {
  statement: (all) => ({
    text: "SELECT * FROM skillbook_blobs WHERE digest = ANY ($1)",
    values: [all.flat()],
  }),
  answer: (found, digests) => {
    const wanted = new Set(digests)
    return new Map(
      found.filter(({ digest }) => wanted.has(digest)).map(({ digest, bytes }) => [digest, new Uint8Array(bytes)]),
    )
  },
  isSmall: (digests) => digests.length <= FEW,
}

export const lookupsOf = ({ shared, hasIndexes }: Connection): Pick<StorePort, "read" | "blobs"> => {
  const read = shared(snapshots(snapshotSql(hasIndexes)))
  return { read: (streams, ranges) => read({ streams, ranges }), blobs: shared(blobs) }
}
