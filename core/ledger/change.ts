import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Caller } from "../kernel/caller.js"
import { type Blob, type Digest, Sha256 } from "../kernel/digest.js"
import { newId } from "../kernel/ids.js"
import type { Fact } from "./events/definition.js"
import { eventIndexOf, indexEvents, indexedIn } from "./events/event-index.js"
import { FORMAT, formatOf, newerData } from "./events/format.js"
import { seal } from "./events/seal.js"
import { schemaVersion } from "./events/upcast.js"
import { Follower, nobody } from "./follower.js"
import { admit } from "./gate.js"
import { Library } from "./library.js"
import type { Reads, View } from "./read/view.js"
import { markRowVersion, requiredEvents } from "./rows/compatibility.js"
import { FROM_CONTENT, indexedKeys, type RowChanges, updateIndexes } from "./rows/indexes.js"
import { mergeChanges, project, rowChanges } from "./rows/project.js"
import { CATALOG, type Catalog } from "./rows/rows.js"
import { type SealedEvent, Store } from "./store/port.js"
import { retryConflicts } from "./store/retry.js"

export interface Decision<A> {
  /** With none, nothing is written, blobs included. */
  readonly facts: ReadonlyArray<Fact>
  readonly result: A
  readonly blobs?: ReadonlyArray<Blob> | undefined
  readonly erase?: ReadonlyArray<Digest> | undefined
}

export interface ChangeOptions extends Reads {
  /** Where the facts go; the catalog unless given. */
  readonly stream?: string
}

/** Fails if the stream holds an event that this build does not know and may not pass over. */
const requireWritable = Effect.fnUntraced(function* (view: View, stream: string) {
  if ((view.format ?? FORMAT) > FORMAT) return yield* newerData(`data in format ${view.format}`)
  for (const { type, version } of view.rowsOf(stream).all(requiredEvents).values()) {
    const known = (yield* (yield* Library).domains.definitions).events.get(type)
    if (!known || schemaVersion(known.data) < version) return yield* newerData(`an event of the type ${type}`)
  }
})

/** Reads any indexed rows that the decision writes without having read them. The commit's version check covers this. */
const indexChanges = Effect.fnUntraced(function* (catalog: Catalog, changes: RowChanges, head: string) {
  const { indexes } = (yield* Library).domains
  const unread = indexedKeys(indexes, changes).filter((key) => !catalog.covers({ kind: "row", key }))
  const ranges = unread.map((prefix) => ({ stream: CATALOG, prefix, exact: true }))
  const found = new Map<string, string | undefined>(unread.map((key) => [key, undefined]))
  if (ranges.length > 0)
    for (const { key, value } of (yield* (yield* Store).read([], ranges)).rows) found.set(key, value)
  return updateIndexes(indexes, (key) => (found.has(key) ? found.get(key) : catalog.value(key)), changes, head)
})

/** Rows of another version are left as they are. Their own build sees that they lag, and rebuilds them. */
const rowsToCommit = Effect.fnUntraced(function* (view: View, facts: ReadonlyArray<Fact>, last: SealedEvent) {
  const { stream, version, hash } = last
  const writes = facts.flatMap(project)
  if (!view.ownsRows(stream)) {
    return rowChanges(
      stream,
      writes.filter((write) => write.op === "put" && write.key.startsWith(requiredEvents.prefix)),
    )
  }
  const changes = rowChanges(stream, [...writes, ...markRowVersion((yield* Library).domains.rowVersion, version)])
  if (stream !== CATALOG || !view.hasIndexes) return changes
  return mergeChanges([changes, yield* indexChanges(view.catalog, changes, hash)])
})

/** An event index that lags is left to the next search, which brings it up to date. */
const eventIndexChanges = Effect.fnUntraced(function* (
  facts: ReadonlyArray<Fact>,
  { stream, version: last, change }: SealedEvent,
  blobs: ReadonlyArray<Blob>,
) {
  const none: RowChanges = { clear: [], remove: [], put: [] }
  if (stream !== CATALOG) return none
  const [store, { domains }] = [yield* Store, yield* Library]
  const indexed = indexedIn(domains, (yield* store.read([], [eventIndexOf(domains).indexed])).rows)
  if (indexed.version !== last - facts.length) return none
  const events = facts.map((fact, n) => ({ ...fact, change, version: indexed.version + n + 1 }))
  return { ...none, put: (yield* indexEvents({ store, domains }, indexed, events, blobs)).rows }
})

/**
 * The command loop: read, decide, and commit against the versions read; on a conflict, again.
 * `decide` may therefore run several times. Slow work belongs before it.
 * Gives the decision's result, and the id of the change if it made one. A change that the gate holds back fails.
 */
export const commitChange = <A, E, R>(
  decide: (view: View, now: string) => Effect.Effect<Decision<A>, E, R>,
  { stream = CATALOG, catalog, ranges = [], streams: others = [] }: ChangeOptions = {},
) =>
  Effect.gen(function* () {
    const [store, library, sha256, { actor }] = yield* Effect.all([Store, Library, Sha256, Caller])
    const streams = [...new Set([CATALOG, stream, ...others, ...ranges.map((range) => range.stream)])]

    const attempt = Effect.gen(function* () {
      const view = yield* library.view({ catalog, ranges, streams })
      const time = new Date(yield* Clock.currentTimeMillis).toISOString()
      const { result, erase = [], ...decided } = yield* decide(view, time)
      const held =
        stream === CATALOG && decided.facts.length > 0
          ? yield* admit({ ...decided, blobs: decided.blobs ?? [] })
          : undefined
      const { facts, blobs = [] } = held ?? decided
      const id = yield* newId
      const events = seal(sha256, { change: id, time, actor }, stream, view.heads.get(stream), facts)
      const last = events.at(-1)
      if (!last) return { facts, held, result, change: undefined }
      yield* requireWritable(view, stream)
      yield* store.commit({
        id,
        format: formatOf(facts, library.domains.rowVersion),
        expected: new Map(streams.map((name) => [name, view.heads.get(name)?.version ?? 0])),
        events,
        blobs,
        erase,
        ...mergeChanges([
          yield* rowsToCommit(view, facts, last),
          yield* eventIndexChanges(facts, last, blobs),
          { clear: erase.length > 0 ? [FROM_CONTENT] : [], remove: [], put: [] },
        ]),
      })
      return { facts, held, result, change: id }
    })

    const { facts, held, ...outcome } = yield* retryConflicts(attempt)
    if (stream === CATALOG && facts.length > 0) {
      yield* Effect.provideService((yield* Follower).follow(facts), Follower, nobody)
    }
    return held ? yield* held.answer : outcome
  })

/** The same, giving only the result. */
export const change = <A, E, R>(
  decide: (view: View, now: string) => Effect.Effect<Decision<A>, E, R>,
  options?: ChangeOptions,
) => Effect.map(commitChange(decide, options), ({ result }) => result)
