import * as Effect from "effect/Effect"
import { targetOf } from "../rows/indexes.js"
import { CATALOG } from "../rows/rows.js"
import type { Need } from "../rows/table.js"
import { type Head, INDEXES, type Range, type StorePort } from "../store/port.js"

const rangeOf = ({ kind, key }: Need): Range => ({
  stream: kind === "indexed" ? INDEXES : CATALOG,
  prefix: key,
  exact: kind === "row",
})

/** Reads the catalog's rows by key and through its indexes. Gives undefined once the catalog has moved from `head`. */
export const readByKey = (store: StorePort, head: Head | undefined) =>
  Effect.fnUntraced(function* (needs: ReadonlyArray<Need>) {
    const read = (ranges: ReadonlyArray<Range>) =>
      Effect.map(store.read([CATALOG], ranges), ({ heads, rows }) =>
        heads.get(CATALOG)?.hash === head?.hash ? rows : undefined,
      )
    const first = yield* read(needs.map(rangeOf))
    if (!first) return undefined

    const indexes = new Map(needs.flatMap((need) => (need.kind === "indexed" ? [[need.index.name, need.index]] : [])))
    const targets = first.flatMap(({ stream, key }) => {
      const index = stream === INDEXES ? indexes.get(key.slice(0, key.indexOf("/"))) : undefined
      return index ? [{ stream: CATALOG, prefix: targetOf(index, key), exact: true }] : []
    })
    const second = targets.length > 0 ? yield* read(targets) : []
    if (!second) return undefined
    return [...first, ...second].flatMap(({ stream, key, value }) =>
      stream === CATALOG ? [[key, value] as const] : [],
    )
  })
