import * as Effect from "effect/Effect"
import { Progress } from "../../kernel/progress.js"
import { count } from "../../kernel/text.js"
import { type Event, isUnknown } from "../../ledger/events/definition.js"
import { Library } from "../../ledger/library.js"
import { compatibilityOf, markRowVersion, type RowState, rowStateOf } from "../../ledger/rows/compatibility.js"
import { project } from "../../ledger/rows/project.js"
import { Rows } from "../../ledger/rows/rows.js"
import { applyWrites } from "../../ledger/rows/table.js"
import { type Head, INDEXES, type Row, Store, type StoredEvent, type StorePort } from "../../ledger/store/port.js"

/** Small, so that a page is garbage before the collector would have to copy it. */
const PAGE = 400

/** One stream as its events make it. */
export interface Replayed {
  readonly last: StoredEvent
  readonly rows: Map<string, string>
  /** Whether a newer build wrote some of them, whose rows this one cannot make. */
  readonly hasUnknown: boolean
}

/** The same beside what the store holds of it. */
export interface Compared extends Replayed {
  readonly head: Head | undefined
  /** Only `current` rows can be compared, and `newer` ones must be left alone. */
  readonly state: RowState
  /** A current row that is missing, wrong or extra, if any is. */
  readonly staleKey: string | undefined
}

/** Reads every row once, in order. Each call gives those of the streams up to a name, or all that are left. */
const rowReader = (store: StorePort, limit: number) => {
  let waiting: ReadonlyArray<Row> = []
  let after: Row | undefined
  let ended = false

  return Effect.fnUntraced(function* (through?: string) {
    const streams = new Map<string, Array<Row>>()
    let run: Array<Row> = []
    while (true) {
      for (const [index, row] of waiting.entries()) {
        if (row.stream === INDEXES) continue
        if (row.stream !== run[0]?.stream) {
          if (through !== undefined && row.stream > through) {
            waiting = waiting.slice(index)
            return streams
          }
          run = []
          streams.set(row.stream, run)
        }
        run.push(row)
      }
      waiting = ended ? [] : yield* store.rows({ after, limit })
      if (waiting.length === 0) return streams
      ended = waiting.length < limit
      after = waiting.at(-1)
    }
  })
}

/** The state of a stream's stored rows, after so many events. */
export const stateOf = (rowVersion: number, stream: string, stored: ReadonlyArray<Row>, version: number): RowState => {
  const marks = stored.filter(({ key }) => key.startsWith(compatibilityOf(stream).prefix))
  return rowStateOf(rowVersion, Rows.of(marks.map(({ key, value }) => [key, value])), { version })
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
  const { rowVersion } = (yield* Library).domains
  return {
    compared: streams.map(({ last, rows, hasUnknown }): Compared => {
      const own = stored.get(last.stream) ?? []
      const state = hasUnknown ? "newer" : stateOf(rowVersion, last.stream, own, last.version)
      applyWrites(rows, markRowVersion(rowVersion, last.version))
      const staleKey = state === "current" ? firstDifference(rows, own) : undefined
      return { last, rows, hasUnknown, head: heads.get(last.stream), state, staleKey }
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
    let open: Replayed | undefined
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
        const rows = applyWrites(before?.rows ?? new Map(), event ? project(event) : [])
        open = { last: stored, rows, hasUnknown: before?.hasUnknown || (event !== undefined && isUnknown(event)) }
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

/** Says whose rows were passed over, and why. */
export const skippedRows = (skipped: ReadonlyArray<{ readonly stream: string; readonly state: RowState }>) =>
  Object.entries({
    newer: "which a newer Skillbook keeps",
    old: "which are of an older version, and are made again when next read",
  }).flatMap(([state, why]) => {
    const [first, ...rest] = skipped.filter((one) => one.state === state)
    const more = rest.length > 0 ? ` and ${count(rest.length, "more stream")}` : ""
    return first ? [`The rows of ${first.stream}${more}, ${why}.`] : []
  })
