// An index entry is a row of the stream INDEXES: `<index>/<value>/<id>`, whose value is empty.
import * as Schema from "effect/Schema"
import { type Commit, type Head, INDEXES, type Range, type Snapshot } from "../store/port.js"
import type { Catalog } from "./rows.js"
import { type Index, prefixOf, table } from "./table.js"

export type RowChanges = Pick<Commit, "clear" | "remove" | "put">

/** Which indexes were built, and for which head of the catalog. A build that lacks an index leaves this behind. */
const built = table("built", Schema.Struct({ head: Schema.String, indexes: Schema.Array(Schema.String) }))

export const BUILT: Range = { stream: INDEXES, prefix: built.key(""), exact: true }

/** Changes with each rebuild, so that running processes drop the catalog that they hold. */
export const REBUILT: Range = { stream: INDEXES, prefix: "rebuilt/", exact: true }

/** Rows made from skills' text, such as the search index. A commit that erases content clears them all. */
export const FROM_CONTENT: Range = { stream: INDEXES, prefix: "content/" }

/** What sources hold. The log cannot give these again, so a rebuild keeps them. */
export const LISTINGS: Range = { stream: INDEXES, prefix: `${FROM_CONTENT.prefix}listing/` }

const stamp = (indexes: ReadonlyArray<Index<unknown>>, head: string) => ({
  stream: INDEXES,
  key: BUILT.prefix,
  value: JSON.stringify({ head, indexes: indexes.map(({ name }) => name) }),
})

/** Whether the stored indexes can be used. The snapshot must include `BUILT`. */
export const areBuilt = (indexes: ReadonlyArray<Index<unknown>>, { rows }: Snapshot, head: Head | undefined) => {
  const row = rows.find(({ stream, key }) => stream === INDEXES && key === BUILT.prefix)
  const found = row && built.parse(row.value)
  return !head || (found?.head === head.hash && indexes.every(({ name }) => found.indexes.includes(name)))
}

/** The key of the row that an entry points to. */
export const targetOf = (index: Index<unknown>, entry: string): string =>
  index.table.prefix + entry.slice(entry.lastIndexOf("/") + 1)

const entriesOf = (indexes: ReadonlyArray<Index<unknown>>, key: string, value: string | undefined) => {
  const own = indexes.filter(({ table }) => table.prefix === prefixOf(key))
  if (value === undefined || !own[0]) return []
  const [row, id] = [own[0].table.parse(value), key.slice(own[0].table.prefix.length)]
  return [...new Set(own.flatMap((index) => index.valuesOf(row).map((one) => index.key(one) + id)))]
}

const entry = (key: string) => ({ stream: INDEXES, key, value: "" })

/** Replaces these indexes with those of a whole catalog. */
export const buildIndexes = (indexes: ReadonlyArray<Index<unknown>>, catalog: Catalog, head: string): RowChanges => ({
  clear: indexes.map(({ name }) => ({ stream: INDEXES, prefix: `${name}/` })),
  remove: [],
  put: [
    ...Array.from(catalog.entries(), ([key, value]) => entriesOf(indexes, key, value).map(entry)).flat(),
    stamp(indexes, head),
  ],
})

/** The keys among these changes whose earlier values `updateIndexes` needs. */
export const indexedKeys = (indexes: ReadonlyArray<Index<unknown>>, { put, remove }: RowChanges) =>
  [...put, ...remove].map(({ key }) => key).filter((key) => indexes.some(({ table }) => table.prefix === prefixOf(key)))

/** What changes to the catalog's rows do to its indexes. An indexed table is never cleared. */
export const updateIndexes = (
  indexes: ReadonlyArray<Index<unknown>>,
  before: (key: string) => string | undefined,
  changes: RowChanges,
  head: string,
): RowChanges => {
  const after = new Map(changes.put.map(({ key, value }) => [key, value]))
  const keys = indexedKeys(indexes, changes)
  const old = new Set(keys.flatMap((key) => entriesOf(indexes, key, before(key))))
  const next = new Set(keys.flatMap((key) => entriesOf(indexes, key, after.get(key))))
  return {
    clear: [],
    remove: [...old].filter((key) => !next.has(key)).map((key) => ({ stream: INDEXES, key })),
    put: [...[...next].filter((key) => !old.has(key)).map(entry), stamp(indexes, head)],
  }
}
