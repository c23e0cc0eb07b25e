import { applyWrites, type Index, type Need, prefixOf, type Table, type Write } from "./table.js"

/** Remembers what is worked out from something that never changes. */
class Memo {
  // Each value is what its key produced; a Map cannot say so in its type.
  readonly #values = new Map<unknown, unknown>()

  get<A>(key: unknown, compute: () => A): A {
    if (!this.#values.has(key)) this.#values.set(key, compute())
    return this.#values.get(key) as A
  }

  peek<A>(key: unknown): A | undefined {
    return this.#values.get(key) as A | undefined
  }
}

/** The rows of one table by key. Later states of a stream share it, and its memo, until one of its rows changes. */
interface Part {
  readonly values: Map<string, string>
  readonly memo: Memo
}

const PARSED = Symbol("the parsed rows")
/** The parsed rows of the state before, and the keys written since: only those need parsing again. */
const EARLIER = Symbol("the earlier parsed rows")
type Earlier<A> = { readonly rows: ReadonlyMap<string, A>; readonly written: Set<string> }

const partOf = (values = new Map<string, string>()): Part => ({ values, memo: new Memo() })
const NO_ROWS = partOf()

/** What was asked for, where only some of a stream's rows were read. */
export class Coverage {
  readonly #keys = new Set<string>()
  readonly #prefixes = new Set<string>()
  readonly #lengths = new Set<number>()

  /** An index's keys are marked, as they could be mistaken for a table's. */
  static #keyOf = ({ kind, key }: Need) => (kind === "indexed" ? ` ${key}` : key)

  add(need: Need): void {
    const key = Coverage.#keyOf(need)
    if (need.kind === "row") return void this.#keys.add(key)
    this.#prefixes.add(key)
    this.#lengths.add(key.length)
  }

  has(need: Need): boolean {
    const key = Coverage.#keyOf(need)
    if (need.kind === "row" && this.#keys.has(key)) return true
    for (const length of this.#lengths) if (this.#prefixes.has(key.slice(0, length))) return true
    return false
  }
}

/** The rows of one stream at one moment: all of them, or those that a command asked for. */
export class Rows {
  readonly #memo = new Memo()

  private constructor(
    private readonly parts: ReadonlyMap<string, Part>,
    private readonly coverage: Coverage | undefined,
  ) {}

  static readonly empty = new Rows(new Map(), undefined)

  static of(rows: Iterable<readonly [key: string, value: string]>, coverage?: Coverage): Rows {
    const parts = new Map<string, Part>()
    for (const [key, value] of rows) {
      const prefix = prefixOf(key)
      const part = parts.get(prefix) ?? partOf()
      parts.set(prefix, part)
      part.values.set(key, value)
    }
    return new Rows(parts, coverage)
  }

  /** Whether these rows can answer for what is needed. */
  covers(need: Need): boolean {
    return (
      this.coverage === undefined ||
      this.coverage.has(need) ||
      (need.kind === "indexed" && this.coverage.has(need.index.table.all))
    )
  }

  /** A row as stored. */
  value(key: string): string | undefined {
    const value = this.#part(prefixOf(key)).values.get(key)
    if (value === undefined) this.#require({ kind: "row", key })
    return value
  }

  /** The rows under a prefix, as stored. */
  *entries(prefix = ""): Iterable<readonly [key: string, value: string]> {
    this.#require({ kind: "prefix", key: prefix })
    const table = prefixOf(prefix)
    for (const { values } of table ? [this.#part(table)] : this.parts.values()) {
      for (const entry of values) if (entry[0].startsWith(prefix)) yield entry
    }
  }

  get<A>(table: Table<A>, id: string): A | undefined {
    const value = this.value(table.key(id))
    return value === undefined ? undefined : table.parse(value)
  }

  /** Every row of a table, by id. The same Map until one of them changes. */
  all<A>(table: Table<A>): ReadonlyMap<string, A> {
    this.#require(table.all)
    return this.#parsed(table)
  }

  /** The rows whose ids start so. */
  startingWith<A>(table: Table<A>, id: string): ReadonlyArray<A> {
    return Array.from(this.entries(table.key(id)), ([, value]) => table.parse(value))
  }

  /** The rows that have this value in an index. */
  find<A>(index: Index<A>, value: string): ReadonlyArray<A> {
    if (this.coverage) this.#require(index.where(value))
    const rows = this.#parsed(index.table)
    return (this.idsBy(index).get(value) ?? []).flatMap((id) => rows.get(id) ?? [])
  }

  /** An index of the rows at hand: ids by value. */
  idsBy<A>(index: Index<A>): ReadonlyMap<string, ReadonlyArray<string>> {
    return this.#part(index.table.prefix).memo.get(index, () => {
      const ids = new Map<string, Array<string>>()
      for (const [id, row] of this.#parsed(index.table)) {
        for (const value of index.valuesOf(row)) if (!ids.get(value)?.push(id)) ids.set(value, [id])
      }
      return ids
    })
  }

  /** The result of a pure function of these rows, remembered by the function's identity. */
  derive<A>(compute: (rows: Rows) => A): A {
    return this.#memo.get(compute, () => compute(this))
  }

  /** The rows after these writes. It copies each table that they touch, so give it all the writes at once. */
  after(writes: Iterable<Write>): Rows {
    const changed = new Map<string, Part>()
    for (const write of writes) {
      const prefix = prefixOf(write.op === "clear" ? write.prefix : write.key)
      const part = changed.get(prefix) ?? this.#copyOf(prefix)
      changed.set(prefix, part)
      const written = part.memo.peek<Earlier<unknown>>(EARLIER)?.written
      for (const key of write.op === "clear" ? part.values.keys() : [write.key]) written?.add(key)
      applyWrites(part.values, [write])
    }
    return changed.size === 0 ? this : new Rows(new Map([...this.parts, ...changed]), this.coverage)
  }

  #part(prefix: string): Part {
    return this.parts.get(prefix) ?? NO_ROWS
  }

  #copyOf(prefix: string): Part {
    const { values, memo } = this.#part(prefix)
    const [copy, rows] = [partOf(new Map(values)), memo.peek(PARSED)]
    if (rows) copy.memo.get(EARLIER, () => ({ rows, written: new Set() }))
    return copy
  }

  #parsed<A>(table: Table<A>): ReadonlyMap<string, A> {
    const { values, memo } = this.#part(table.prefix)
    return memo.get(PARSED, () => {
      const earlier = memo.peek<Earlier<A>>(EARLIER)
      const rows = new Map(earlier?.rows)
      for (const key of earlier?.written ?? values.keys()) {
        const [id, value] = [decodeURIComponent(key.slice(table.prefix.length)), values.get(key)]
        if (value === undefined) rows.delete(id)
        else rows.set(id, table.parse(value))
      }
      return rows
    })
  }

  /** An unread row must never pass for an absent one. */
  #require(need: Need): void {
    if (!this.covers(need)) throw new Error(`The command's selection does not include "${need.key}"`)
  }
}

/** The stream of everything in the library itself. It is one stream because names are unique across all of it. */
export const CATALOG = "catalog"

/** The rows of the catalog stream. */
export type Catalog = Rows
