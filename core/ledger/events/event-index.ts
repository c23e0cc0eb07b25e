// Finds the catalog's events by name, row id or blob, and its changes by id. The rows are in the stream INDEXES.
// A commit adds one row to each bucket that its keys hash to, so even a large one adds at most BUCKETS rows.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Blob, Digest } from "../../kernel/digest.js"
import { hashOf } from "../../kernel/short-hash.js"
import type { Domains } from "../domains.js"
import type { Reader } from "../read/stream-rows.js"
import { project } from "../rows/project.js"
import { prefixOf, segment } from "../rows/table.js"
import { INDEXES, type Range, type Row } from "../store/port.js"
import { describe, type Event, type Fact, isUnknown } from "./definition.js"
import { referencesOf } from "./references.js"

const BUCKETS = 1024

/** The one key of an event that the indexing build could not read. Every search includes it. */
export const UNKNOWN = "\0"

/** How many of the catalog's events are indexed, and their types. */
export interface Indexed {
  readonly version: number
  readonly types: ReadonlyArray<string>
}

/** A change's first version in the catalog, its length, and how many rows it wrote, by table. */
export interface ChangeSize {
  readonly first: number
  readonly events: number
  readonly rows: Readonly<Record<string, number>>
}

/** Each row version has an index of its own, as the ids of rows may differ between them. */
export const eventIndexOf = ({ rowVersion }: Domains) => {
  const range = (name: string, exact: boolean): Range => ({
    stream: INDEXES,
    prefix: `events-${rowVersion}/${name}`,
    exact,
  })
  const bucket = (number: number) => range(`key/${number}/`, false)
  return {
    all: range("", false),
    indexed: range("indexed", true),
    change: (id: string) => range(`change/${segment(id)}`, true),
    buckets: range("key/", false),
    bucket,
    bucketsOf: (keys: ReadonlyArray<string>) => [...new Set(keys.map((key) => hashOf(key) % BUCKETS))].map(bucket),
  }
}

export const indexedIn = (domains: Domains, rows: ReadonlyArray<Row>): Indexed => {
  const { prefix } = eventIndexOf(domains).indexed
  const row = rows.find(({ key }) => key === prefix)
  return Either.getOrElse(
    Either.try((): Indexed => JSON.parse(row?.value ?? "")),
    () => ({ version: 0, types: [] }),
  )
}

/** The entries of buckets' rows, each of which reads `hash:version,version hash:version`. */
export const entriesIn = (rows: ReadonlyArray<Row>, keys?: ReadonlyArray<string>) => {
  const wanted = keys && new Set(keys.map(hashOf))
  return rows.flatMap(({ value }) =>
    value.split(" ").flatMap((entry) => {
      const hash = Number.parseInt(entry, 10)
      if (wanted && !wanted.has(hash)) return []
      const versions = entry.slice(entry.indexOf(":") + 1).split(",")
      return versions.map((version) => ({ hash, version: Number(version) }))
    }),
  )
}

/** The keys of the rows that a fact writes. */
export const keysWritten = (fact: Fact): ReadonlyArray<string> =>
  project(fact).flatMap((write) => (write.op === "clear" ? [] : [write.key]))

export const idOf = (key: string): string => decodeURIComponent(key.slice(prefixOf(key).length))

/** The files of each list. One that is purged or damaged gives none. */
const readLists = Effect.fnUntraced(function* (
  { store, domains }: Pick<Reader, "store" | "domains">,
  lists: ReadonlySet<Digest>,
  unstored: ReadonlyArray<Blob>,
) {
  const atHand = new Map(unstored.flatMap(({ digest, bytes }) => (lists.has(digest) ? [[digest, bytes]] : [])))
  const rest = [...lists].filter((digest) => !atHand.has(digest))
  const filesIn = (bytes: Uint8Array) =>
    Either.getOrElse(
      Either.try(() => domains.filesIn(bytes)),
      () => [],
    )
  const found = [...atHand, ...(rest.length > 0 ? yield* store.blobs(rest) : [])]
  return new Map(found.map(([digest, bytes]) => [digest, filesIn(bytes)]))
})

/** The rows that index some whole changes, which follow those indexed `before`. */
export const indexEvents = Effect.fnUntraced(function* (
  reader: Pick<Reader, "store" | "domains">,
  before: Indexed,
  events: ReadonlyArray<Fact & Pick<Event, "version" | "change">>,
  unstored: ReadonlyArray<Blob> = [],
) {
  const index = eventIndexOf(reader.domains)
  const all = events.map((event) => ({ event, written: keysWritten(event), references: referencesOf(event) }))
  const lists = all.flatMap(({ references }) => references.flatMap(({ digest, isList }) => (isList ? [digest] : [])))
  const files = yield* readLists(reader, new Set(lists), unstored)

  const versions = new Map<number, Array<number>>()
  for (const { event, written, references } of all) {
    const { definition, data, version } = event
    const keys = isUnknown(event)
      ? [UNKNOWN]
      : [
          ...describe(event).names,
          ...written.map(idOf),
          ...(definition.concerns?.(data) ?? []),
          ...[definition.copies?.(data) ?? []].flat(),
          ...references.flatMap(({ digest }) => [digest, ...(files.get(digest) ?? [])]),
        ]
    for (const key of new Set(keys)) {
      const hash = hashOf(key)
      if (!versions.get(hash)?.push(version)) versions.set(hash, [version])
    }
  }
  const buckets = new Map<number, Array<string>>()
  for (const [hash, list] of versions) {
    const entry = `${hash}:${list.join()}`
    if (!buckets.get(hash % BUCKETS)?.push(entry)) buckets.set(hash % BUCKETS, [entry])
  }

  const row = (key: string, value: string): Row => ({ stream: INDEXES, key, value })
  const changes = Object.values(Arr.groupBy(all, ({ event }) => event.change)).map((change) => {
    const rows: Record<string, number> = {}
    for (const key of new Set(change.flatMap(({ written }) => written))) {
      rows[prefixOf(key)] = (rows[prefixOf(key)] ?? 0) + 1
    }
    const [{ event }] = change
    const size: ChangeSize = { first: event.version, events: change.length, rows }
    return row(index.change(event.change).prefix, JSON.stringify(size))
  })
  const version = events.at(-1)?.version ?? before.version
  const indexed: Indexed = { version, types: [...new Set([...before.types, ...events.map(({ type }) => type)])] }
  return {
    indexed,
    rows: [
      ...Array.from(buckets, ([number, entries]) => row(index.bucket(number).prefix + version, entries.join(" "))),
      ...changes,
      row(index.indexed.prefix, JSON.stringify(indexed)),
    ],
  }
})
