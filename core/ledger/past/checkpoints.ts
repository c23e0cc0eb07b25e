// The catalog's rows at some earlier moments, kept in the stream INDEXES so that reading the past replays little.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Event } from "../events/definition.js"
import { type Reader, saveDerived } from "../read/stream-rows.js"
import { CATALOG } from "../rows/rows.js"
import { INDEXES, type Range } from "../store/port.js"
import { isBy, type Point } from "./moment.js"

/** The last event of a change, with the latest time at which any change up to it began. */
export type Checkpoint = Pick<Event, "position" | "time" | "change">

const FEWEST_EVENTS = 500

/** Checkpoints are at least as many events apart as they have rows, so together they are no larger than the log. */
export const isDue = (events: number, rows: number): boolean => events >= Math.max(FEWEST_EVENTS, rows)

const rangesOf = ({ domains }: Reader) => {
  const range = (name: string): Range => ({ stream: INDEXES, prefix: `past-${domains.rowVersion}/${name}` })
  const padded = (position: number) => String(position).padStart(16, "0")
  return {
    list: range("list/"),
    listed: (position: number) => range(`list/${padded(position)}`),
    rows: (position: number) => range(`rows/${padded(position)}`),
  }
}

const parsed = <A>(value: string | undefined) => Either.getOrUndefined(Either.try((): A => JSON.parse(value ?? "")))

/** The latest checkpoint by a point, with its rows. */
export const checkpointBy = Effect.fnUntraced(function* (reader: Reader, point: Point) {
  const ranges = rangesOf(reader)
  const listed = (yield* reader.store.read([], [ranges.list])).rows.flatMap(
    ({ value }) => parsed<Checkpoint>(value) ?? [],
  )
  const checkpoint = listed.findLast((one) => isBy(one, point))
  if (!checkpoint) return undefined
  const [stored] = (yield* reader.store.read([], [ranges.rows(checkpoint.position)])).rows
  const rows = parsed<ReadonlyArray<[key: string, value: string]>>(stored?.value)
  return rows && { checkpoint, rows }
})

export const saveCheckpoint = Effect.fnUntraced(function* (
  reader: Reader,
  checkpoint: Checkpoint,
  rows: ReadonlyMap<string, string>,
) {
  const ranges = rangesOf(reader)
  const row = ({ stream, prefix }: Range, value: unknown) => ({ stream, key: prefix, value: JSON.stringify(value) })
  const put = [row(ranges.listed(checkpoint.position), checkpoint), row(ranges.rows(checkpoint.position), [...rows])]
  const head = (yield* reader.store.read([CATALOG], [])).heads.get(CATALOG)
  if (head) yield* saveDerived(reader, head, { clear: [], remove: [], put })
})
