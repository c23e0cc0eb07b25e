// Makes a stream's rows from its events, where the stored ones are of another version.

import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Failed } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import type { Domains } from "../domains.js"
import type { Decode } from "../events/decode.js"
import { type Event, isUnknown } from "../events/definition.js"
import { formatOf } from "../events/format.js"
import { markRowVersion } from "../rows/compatibility.js"
import type { RowChanges } from "../rows/indexes.js"
import { BUILT } from "../rows/indexes.js"
import { project } from "../rows/project.js"
import { CATALOG, Rows } from "../rows/rows.js"
import { applyWrites } from "../rows/table.js"
import { type Head, INDEXES, PAGE, type Snapshot, type StorePort } from "../store/port.js"

/** What reading a library takes. */
export interface Reader {
  readonly store: StorePort
  readonly domains: Domains
  readonly decoder: Effect.Effect<Decode>
}

export const rowsIn = (snapshot: Snapshot, stream: string, prefix = ""): Rows =>
  Rows.of(
    snapshot.rows.flatMap((row) =>
      row.stream === stream && row.key.startsWith(prefix) ? [[row.key, row.value] as const] : [],
    ),
  )

/** A page of a stream's events, after a position and up to a head. */
export const eventsUpTo = ({ store, decoder }: Reader, { stream, position }: Head, after: number) =>
  Effect.flatMap(
    Effect.all([decoder, store.events({ stream, after, before: position + 1, limit: PAGE })]),
    ([decode, page]): Effect.Effect<ReadonlyArray<Event>, Failed> => Either.all(page.map(decode)),
  )

/**
 * Stores what was derived from a stream, unless the stream has moved. A library that cannot be written to is still
 * read, so a failure only means that the work is done again next time.
 */
export const saveDerived = ({ store, domains }: Reader, { stream, version }: Head, changes: RowChanges) =>
  Effect.flatMap(newId, (id) =>
    Effect.isSuccess(
      store.commit({
        id,
        format: formatOf([], domains.rowVersion),
        expected: new Map([[stream, version]]),
        events: [],
        blobs: [],
        erase: [],
        ...changes,
      }),
    ),
  )

/** Replays a stream up to a head. With `save`, its stored rows are replaced, in one commit. */
export const replayRows = Effect.fnUntraced(function* (reader: Reader, head: Head, save: boolean) {
  const { stream } = head
  const values = new Map<string, string>()
  let allKnown = true
  for (let after = 0; after < head.position; ) {
    const page = yield* eventsUpTo(reader, head, after)
    applyWrites(values, page.flatMap(project))
    allKnown &&= !page.some(isUnknown)
    after = page.at(-1)?.position ?? head.position
  }
  applyWrites(values, markRowVersion(reader.domains.rowVersion, head.version))
  const put = Array.from(values, ([key, value]) => ({ stream, key, value }))
  const staleIndexes = stream === CATALOG ? [{ stream: INDEXES, key: BUILT.prefix }] : []
  // Rows that an unknown event wrote cannot be made again, so they are left to the build that knows it.
  const saved =
    save &&
    allKnown &&
    (yield* saveDerived(reader, head, { clear: [{ stream, prefix: "" }], remove: staleIndexes, put }))
  return { rows: Rows.of(values), saved }
})
