import * as Effect from "effect/Effect"
import { Progress } from "../../kernel/progress.js"
import type { Event } from "../../ledger/events/definition.js"
import { project } from "../../ledger/rows/project.js"
import { applyWrites } from "../../ledger/rows/table.js"
import { type Head, type Row, Store, type StoredEvent } from "../../ledger/store/port.js"
import { rowReader } from "./stored-rows.js"

/** Small, so that a page is garbage before the collector would have to copy it. */
const PAGE = 400

/** One stream as its events make it. */
export interface Replayed {
  readonly last: StoredEvent
  readonly rows: Map<string, string>
}

/** The same beside what the store holds of it. */
export interface Compared extends Replayed {
  readonly head: Head | undefined
  /** A row that is missing, wrong or extra, if any is. */
  readonly staleKey: string | undefined
}

const firstDifference = (wanted: ReadonlyMap<string, string>, stored: ReadonlyArray<Row>) => {
  const wrong = stored.find(({ key, value }) => wanted.get(key) !== value)
  if (wrong || stored.length === wanted.size) return wrong?.key
  const present = new Set(stored.map(({ key }) => key))
  return [...wanted.keys()].find((key) => !present.has(key))
}

/**
 * Heads are read after rows. So if a head has not moved since the replay began, the rows are those of that moment.
 * An orphan is a stream with rows but no head, which no commit can leave.
 */
const compare = Effect.fnUntraced(function* (
  streams: ReadonlyArray<Replayed>,
  stored: ReadonlyMap<string, ReadonlyArray<Row>>,
) {
  const names = new Set([...streams.map(({ last }) => last.stream), ...stored.keys()])
  const { heads } = yield* (yield* Store).read([...names], [])
  return {
    compared: streams.map(({ last, rows }): Compared => {
      const staleKey = firstDifference(rows, stored.get(last.stream) ?? [])
      return { last, rows, head: heads.get(last.stream), staleKey }
    }),
    orphans: [...stored.keys()].filter((stream) => !heads.has(stream)),
  }
})

/**
 * Replays the log up to a position, one stream after another, so that memory holds a page of events and
 * the rows of the streams in it. `read` turns each stored event into one to project, or passes over it.
 * Gives the orphans.
 */
export const replayStreams = <E, R>(
  label: string,
  position: number,
  read: (stored: StoredEvent, before: StoredEvent | undefined) => Event | undefined,
  finished: (streams: ReadonlyArray<Compared>) => Effect.Effect<void, E, R>,
) =>
  Effect.gen(function* () {
    const [store, progress] = yield* Effect.all([Store, Progress])
    const rowsThrough = rowReader(store, PAGE)
    const orphans: Array<string> = []
    let open: { last: StoredEvent; rows: Map<string, string> } | undefined
    let after: StoredEvent | undefined
    let done = 0
    do {
      const page: ReadonlyArray<StoredEvent> = yield* store.eventsByStream({ after, limit: PAGE })
      const complete: Array<Replayed> = []
      for (const stored of page) {
        if (stored.position > position) continue
        const before = open?.last.stream === stored.stream ? open : undefined
        if (open && !before) complete.push(open)
        const event = read(stored, before?.last)
        open = { last: stored, rows: applyWrites(before?.rows ?? new Map(), event ? project(event) : []) }
      }
      after = page.length === PAGE ? page.at(-1) : undefined
      if (open && !after) complete.push(open)
      const stored = yield* rowsThrough(after && (complete.at(-1)?.last.stream ?? ""))
      const found = yield* compare(complete, stored)
      orphans.push(...found.orphans)
      yield* finished(found.compared)
      done += page.length
      progress.report({ label, done, total: position })
    } while (after)
    return orphans
  })
