import type * as Schema from "effect/Schema"

/** What a projection asks for, as data. It applies to the stream of the event that caused it. */
export type Write =
  | { readonly op: "put"; readonly key: string; readonly value: string }
  | { readonly op: "remove"; readonly key: string }
  | { readonly op: "clear"; readonly prefix: string }

/** Rows of the catalog that a command asks for: one, those under a prefix, or those that an index points to. */
export type Need =
  | { readonly kind: "row"; readonly key: string }
  | { readonly kind: "prefix"; readonly key: string }
  | {
      readonly kind: "indexed"
      readonly key: string
      readonly index: Index<unknown>
      readonly value?: string | undefined
    }

export interface Table<A> {
  readonly _tag: "Table"
  readonly prefix: string
  readonly schema: Schema.Schema.AnyNoContext
  key(id: string): string
  parse(value: string): A
  put(id: string, value: A): Write
  remove(id: string): Write
  readonly clear: Write
  row(id: string): Need
  /** The rows whose ids start so. */
  startingWith(id: string): Need
  readonly all: Need
}

/** Any text as ASCII without a slash, which sorts alike in every store. */
export const segment = (text: string): string => encodeURIComponent(text.toWellFormed())

/** The prefix of the table that a key is in. */
export const prefixOf = (key: string): string => key.slice(0, key.indexOf("/") + 1)

/** A kind of row. Rows are read back unchecked: they derive from checked events, and `verify` compares them. */
export const table = <A, Json>(name: string, schema: Schema.Schema<A, Json>): Table<A> => {
  const prefix = `${name}/`
  const key = (id: string) => prefix + segment(id)
  return {
    _tag: "Table",
    prefix,
    schema,
    key,
    parse: JSON.parse,
    put: (id, value) => ({ op: "put", key: key(id), value: JSON.stringify(value) }),
    remove: (id) => ({ op: "remove", key: key(id) }),
    clear: { op: "clear", prefix },
    row: (id) => ({ kind: "row", key: key(id) }),
    startingWith: (id) => ({ kind: "prefix", key: key(id) }),
    all: { kind: "prefix", key: prefix },
  }
}

/** Finds the rows of a catalog table by something other than their ids. The ledger keeps it up to date. */
export interface Index<A> {
  /** An index whose `valuesOf` changes needs a new name. */
  readonly name: string
  readonly table: Table<A>
  valuesOf(row: A): ReadonlyArray<string>
  /** The key under which the index lists the rows that have a value. */
  key(value: string): string
  where(value: string): Need
  /** The rows that have a value which starts so. */
  startingWith(value: string): Need
}

/** Postgres limits the length of a key. Values that agree this far share an entry, and are told apart when read. */
const LONGEST_VALUE = 128

export const index = <A>(name: string, table: Table<A>, valuesOf: (row: A) => ReadonlyArray<string>): Index<A> => {
  const start = (value: string) => `${name}/${segment([...value].slice(0, LONGEST_VALUE).join(""))}`
  const self: Index<A> = {
    name,
    table,
    valuesOf,
    key: (value) => `${start(value)}/`,
    where: (value) => ({
      kind: "indexed",
      key: self.key(value),
      index: self,
      value: value.length < LONGEST_VALUE ? value : undefined,
    }),
    startingWith: (value) => ({ kind: "indexed", key: start(value), index: self }),
  }
  return self
}

export const applyWrites = (rows: Map<string, string>, writes: Iterable<Write>): Map<string, string> => {
  for (const write of writes) {
    if (write.op === "put") rows.set(write.key, write.value)
    else if (write.op === "remove") rows.delete(write.key)
    else for (const key of rows.keys()) if (key.startsWith(write.prefix)) rows.delete(key)
  }
  return rows
}
