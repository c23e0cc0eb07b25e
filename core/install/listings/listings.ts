// What each source held when it was last opened. It is a cache in the stream INDEXES, and no event records it.
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { plugins } from "../../catalog/plugin/tables.js"
import { skills } from "../../catalog/skill/tables.js"
import { Sha256 } from "../../kernel/digest.js"
import { newId } from "../../kernel/ids.js"
import { describeSource, type Origin, originOf } from "../../kernel/origin.js"
import { bytesOf } from "../../kernel/text.js"
import { formatOf } from "../../ledger/events/format.js"
import { Library } from "../../ledger/library.js"
import { LISTINGS } from "../../ledger/rows/indexes.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { Store } from "../../ledger/store/port.js"
import { retryConflicts } from "../../ledger/store/retry.js"
import { registeredSources } from "./events.js"

export interface Listed {
  readonly kind: "skill" | "plugin"
  readonly name: string
  readonly description: string
  /** The plugin that a skill is part of. */
  readonly plugin?: string | undefined
  /** The skill's folder, if others in the source have its name. */
  readonly path?: string | undefined
}

interface Listing {
  readonly origin: Origin
  readonly listedAt: string
  readonly entries: ReadonlyArray<Listed>
  /**
   * A listing made for a registration counts only while that stands, so that undoing it takes the source away.
   * A removed source keeps an empty listing, or the skills that came from it would make it known again.
   */
  readonly cause: "added" | "registered" | "removed"
}

export interface KnownSource {
  readonly origin: Origin
  readonly registered: boolean
  readonly listing: Listing | undefined
}

/** SQLite reads a whole row to compare its key, so one large row would slow the reading of its neighbours. */
const IN_A_ROW = 25

/** The same place, wherever its ref is now. */
export const unpinned = (origin: Origin): Origin => originOf({ ...origin, commit: undefined })

/** An upload cannot be opened again, and a registry's package holds nothing but itself. */
export const canBeListed = ({ kind }: Origin): boolean => kind !== "upload" && kind !== "registry"

/** Replaces a source's listing. */
export const saveListing = Effect.fnUntraced(function* (origin: Origin, held: Pick<Listing, "entries" | "cause">) {
  const [store, sha256, { domains }] = yield* Effect.all([Store, Sha256, Library])
  // Postgres limits the length of a key.
  const own = { ...LISTINGS, prefix: `${LISTINGS.prefix}${sha256.hex(bytesOf(describeSource(origin)))}/` }
  const listedAt = new Date(yield* Clock.currentTimeMillis).toISOString()
  const listing = { origin: unpinned(origin), listedAt, ...held }
  const pages = held.entries.length > 0 ? Arr.chunksOf(held.entries, IN_A_ROW) : [[]]
  yield* retryConflicts(
    store.commit({
      id: yield* newId,
      format: formatOf([], domains.rowVersion),
      expected: new Map(),
      events: [],
      blobs: [],
      erase: [],
      clear: [own],
      remove: [],
      put: pages.map((entries, n) => ({
        stream: own.stream,
        key: own.prefix + n,
        value: JSON.stringify({ ...listing, entries }),
      })),
    }),
  )
  return listing
})

/** Where the library's skills and plugins came from. */
const originsIn = (catalog: Catalog): ReadonlyArray<Origin> => [
  ...[...catalog.all(skills).values()].flatMap(
    ({ kind, plugin, origin }) => (kind === "skill" && !plugin && origin) || [],
  ),
  ...Array.from(catalog.all(plugins).values(), ({ origin }) => origin),
]

/** The sources that are registered, that were added from, or that something in the library came from. */
export const knownSources = Effect.fnUntraced(function* (catalog: Catalog) {
  const known = new Map<string, KnownSource>()
  const registered = catalog.all(registeredSources)
  const note = (origin: Origin, listing?: Listing) => {
    const key = describeSource(origin)
    if (!known.has(key)) known.set(key, { origin, registered: registered.has(key), listing })
  }
  const { rows } = yield* (yield* Store).read([], [LISTINGS])
  const pages = Arr.getRights(rows.map(({ value }) => Either.try((): Listing => JSON.parse(value))))
  const listings = Object.values(Arr.groupBy(pages, ({ origin }) => `:${describeSource(origin)}`)).map((own) => ({
    ...own[0],
    entries: own.flatMap(({ entries }) => entries),
  }))
  for (const listing of listings) {
    const { origin, cause } = listing
    if (cause === "added" || (cause === "registered" && registered.has(describeSource(origin)))) note(origin, listing)
  }
  for (const origin of registered.values()) note(origin)

  const removed = listings.filter(({ cause }) => cause === "removed")
  const locations = new Set([...known.values(), ...removed].map(({ origin }) => origin.location))
  for (const origin of originsIn(catalog)) {
    if (canBeListed(origin) && !locations.has(origin.location)) note(unpinned({ ...origin, path: undefined }))
  }
  return [...known.keys()].sort().flatMap((key) => known.get(key) ?? [])
})
