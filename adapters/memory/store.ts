import * as Effect from "effect/Effect"
import * as Iterable from "effect/Iterable"
import * as Layer from "effect/Layer"
import type { Blob, Digest } from "../../core/kernel/digest.js"
import { Failed } from "../../core/kernel/errors.js"
import { type Commit, type Head, type Range, type Row, Store, type StorePort } from "../../core/ledger/store/port.js"
import { byStream, conflictOf, headsOf, placed } from "../../core/ledger/store/rules.js"
import { EventLog } from "./event-log.js"
import { firstWhere, SortedMap } from "./sorted-map.js"

/** A line break sorts before any printable character, so these sort by stream and then by key. */
const rowName = (stream: string, key: string) => `${stream}\n${key}`

const take = <A>(items: Iterable<A>, limit: number) => [...Iterable.take(items, limit)]

const makeStore = (): StorePort => {
  const log = new EventLog()
  const heads = new SortedMap<string, Head>()
  const rows = new SortedMap<string, Row>()
  const blobs = new SortedMap<Digest, Blob>()
  const answers = new Map<string, number>()
  let format: number | undefined

  const rowsIn = ({ stream, prefix, exact }: Range) =>
    exact ? [rows.get(rowName(stream, prefix)) ?? []].flat() : [...rows.values(rowName(stream, prefix))]

  /** A database has a unique index for this. Here nothing can be rolled back, so it is checked first. */
  const repeatsVersion = (commit: Commit) => {
    const last = new Map<string, number>()
    return commit.events.some(({ stream, version }) => {
      const previous = last.get(stream) ?? heads.get(stream)?.version ?? 0
      last.set(stream, version)
      return version <= previous
    })
  }

  const apply = (commit: Commit) => {
    const events = placed(commit, log.matching().length)
    for (const event of events) log.append(event)
    for (const head of headsOf(events)) heads.set(head.stream, head)
    for (const { digest, bytes } of commit.blobs) {
      if (!blobs.get(digest)) blobs.set(digest, { digest, bytes: new Uint8Array(bytes) })
    }
    for (const { stream, key } of [...commit.clear.flatMap(rowsIn), ...commit.remove]) rows.delete(rowName(stream, key))
    for (const { stream, key, value } of commit.put) rows.set(rowName(stream, key), { stream, key, value })
    for (const digest of commit.erase) blobs.delete(digest)
    format = Math.max(format ?? commit.format, commit.format)
    if (events.length > 0) answers.set(commit.id, log.matching().length)
    return log.matching().length
  }

  function* eventsAfter(stream: string, version: number, limit: number) {
    const rest = log.matching(stream)
    const start = firstWhere(rest, (event) => event.version > version)
    if (heads.get(stream)) yield* rest.slice(start, start + limit)
    for (const head of heads.values("", stream)) yield* log.matching(head.stream)
  }

  return {
    read: (streams, ranges) =>
      Effect.sync(() => ({
        format,
        position: log.matching().length,
        heads: byStream(streams.flatMap((stream) => heads.get(stream) ?? [])),
        rows: ranges.flatMap(rowsIn),
      })),
    commit: (commit) =>
      Effect.suspend((): ReturnType<StorePort["commit"]> => {
        const answer = commit.events.length > 0 ? answers.get(commit.id) : undefined
        if (answer !== undefined) return Effect.succeed(answer)
        const conflict = conflictOf(commit, (stream) => heads.get(stream))
        if (conflict) return Effect.fail(conflict)
        return repeatsVersion(commit)
          ? Effect.fail(new Failed({ code: "store", message: `The commit ${commit.id} repeats a stream's version.` }))
          : Effect.succeed(apply(commit))
      }),
    events: (query) => Effect.sync(() => log.query(query)),
    eventsByStream: ({ after, limit }) =>
      Effect.sync(() => take(eventsAfter(after?.stream ?? "", after?.version ?? 0, limit), limit)),
    rows: ({ after, limit }) =>
      Effect.sync(() => take(rows.values("", after && rowName(after.stream, after.key)), limit)),
    heads: ({ prefix, after, limit }) => Effect.sync(() => take(heads.values(prefix, after), limit)),
    blobs: (digests) =>
      Effect.sync(() => {
        const found = digests.flatMap((digest) => blobs.get(digest) ?? [])
        return new Map(found.map(({ digest, bytes }) => [digest, bytes.slice()]))
      }),
    blobSizes: ({ after, limit }) =>
      Effect.sync(() =>
        take(blobs.values("", after), limit).map(({ digest, bytes }) => ({ digest, size: bytes.length })),
      ),
  }
}

/** A library that lasts as long as the returned layer does: building it again opens the same library. */
export const memoryStore = (): Layer.Layer<Store> => Layer.succeed(Store, makeStore())
