import type { Digest } from "../../core/kernel/digest.js"
import type { Head, Range, Row, Snapshot, StorePort } from "../../core/ledger/store/port.js"
import { byStream, rangeEnd } from "../../core/ledger/store/rules.js"
import type { Connection, Shared } from "./connection.js"
import { snapshotSql } from "./layout.js"

const FEW = 16

interface Wanted {
  readonly streams: ReadonlyArray<string>
  readonly ranges: ReadonlyArray<Range>
}

interface Found {
  readonly format: number | null
  readonly position: number
  readonly heads: ReadonlyArray<Head> | null
  readonly ranges: Readonly<Record<string, ReadonlyArray<Row> | null>> | null
}

/** The name that the statement gives to a range's rows. */
const nameOf = (range: Range) => `${range.stream}\n${range.prefix}\n${rangeEnd(range)}`

const snapshots = (text: string): Shared<Wanted, Found, Snapshot> => ({
  statement: (all) => {
    const streams = new Set(all.flatMap(({ streams }) => streams))
    // Callers mostly ask for the same few ranges.
    const ranges = [...new Map(all.flatMap(({ ranges }) => ranges.map((range) => [nameOf(range), range]))).values()]
    const values = [
      [...streams],
      ranges.map(({ stream }) => stream),
      ranges.map(({ prefix }) => prefix),
      ranges.map(rangeEnd),
    ]
    return { text, values }
  },
  answer: ([found], { streams, ranges }) => {
    const heads = byStream(found?.heads ?? [])
    return {
      format: found?.format ?? undefined,
      position: found?.position ?? 0,
      heads: byStream(streams.flatMap((stream) => heads.get(stream) ?? [])),
      rows: ranges.flatMap((range) => found?.ranges?.[nameOf(range)] ?? []),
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
  const read = shared(snapshots(hasIndexes ? "SELECT * FROM skillbook_read($1, $2, $3, $4)" : snapshotSql(false)))
  return { read: (streams, ranges) => read({ streams, ranges }), blobs: shared(blobs) }
}
