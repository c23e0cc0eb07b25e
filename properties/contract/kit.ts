import * as Effect from "effect/Effect"
import { Digest } from "../../core/kernel/digest.js"
import type { Commit, Page, SealedEvent, StorePort } from "../../core/ledger/store/port.js"

/** One rule of the contract. `twin` is a second, independent opening of the same empty library. */
export interface Rule {
  readonly name: string
  readonly check: (store: StorePort, twin: StorePort) => Effect.Effect<void, unknown>
}

export const rule = (
  name: string,
  check: (store: StorePort, twin: StorePort) => Effect.fn.Return<void, unknown>,
): Rule => ({ name, check: Effect.fnUntraced(check) })

const sorted = (entries: Iterable<[unknown, unknown]>) =>
  [...entries].sort(([a], [b]) => (String(a) < String(b) ? -1 : 1))

const canonical = (value: unknown) =>
  JSON.stringify(value, (_, part: unknown) => {
    if (part === undefined) return "(undefined)"
    if (part instanceof Uint8Array) return part.join()
    if (part instanceof Map) return sorted(part)
    if (typeof part !== "object" || part === null || Array.isArray(part)) return part
    return Object.fromEntries(sorted(Object.entries(part)))
  })

/** Throws unless the two are equal in structure. */
export const same = (actual: unknown, expected: unknown, what = "the answer") => {
  const [got, wanted] = [canonical(actual), canonical(expected)]
  if (got !== wanted) throw new Error(`Expected ${what} to be ${wanted.slice(0, 600)}, but it is ${got.slice(0, 600)}`)
}

export const event = (stream: string, version: number, type = "Noted"): SealedEvent => ({
  stream,
  version,
  type,
  change: `change of ${stream} ${version}`,
  payload: `{"version":${version}}`,
  hash: `hash of ${stream} ${version}`,
})

export const row = (stream: string, key: string, value = `value of ${key}`) => ({ stream, key, value })

/** A store never hashes, so a number can stand for the digest. */
export const digest = (number: number) => Digest.make(`sha256:${number.toString(16).padStart(64, "0")}`)

export const blob = (number: number, bytes: Uint8Array = Uint8Array.of(number, 0, 255)) => ({
  digest: digest(number),
  bytes,
})

/** Unless told otherwise, a commit expects each stream to end just before its first event. */
export const commit = (id: string, parts: Partial<Commit> = {}): Commit => ({
  id,
  format: 1,
  expected: new Map(parts.events?.toReversed().map(({ stream, version }) => [stream, version - 1])),
  events: [],
  blobs: [],
  clear: [],
  remove: [],
  put: [],
  erase: [],
  ...parts,
})

export const count = (length: number) => Array.from({ length }, (_, index) => index + 1)

export const allPages = Effect.fnUntraced(function* <Item, Cursor>(
  limit: number,
  read: (page: Page<Cursor>) => Effect.Effect<ReadonlyArray<Item>, unknown>,
  cursorOf: (item: Item) => Cursor,
) {
  const items: Array<Item> = []
  for (let after: Cursor | undefined; ; ) {
    const page = yield* read({ after, limit })
    same(page.length <= limit, true, "that a page keeps to its limit")
    const last = page.at(-1)
    if (last === undefined) return items
    same(canonical(last) === canonical(items.at(-1)), false, "that a page repeats its cursor")
    items.push(...page)
    after = cursorOf(last)
  }
})

/** All that a small library holds. */
export const contents = (store: StorePort) =>
  Effect.all({
    state: store.read([], []),
    events: store.events({ limit: 1000 }),
    heads: store.heads({ prefix: "", limit: 1000 }),
    rows: store.rows({ limit: 1000 }),
    blobs: store.blobSizes({ limit: 1000 }),
  })
