import * as Effect from "effect/Effect"
import { type Catalog, Coverage, Rows } from "./rows.js"
import { type Index, type Need, segment } from "./table.js"

/**
 * The rows of the catalog that a command needs. It yields what it needs next, and is given all the rows read so far.
 * Each yield is a trip to the store. It must be pure, as it may run again.
 */
export type Selection = () => Generator<ReadonlyArray<Need>, void, Catalog>

/** The whole catalog. */
export const EVERYTHING: Need = { kind: "prefix", key: "" }

/** A selection whose needs are known from the start. */
export const selecting = (...needs: ReadonlyArray<Need>): Selection =>
  function* () {
    yield needs
  }

/** Several selections, sharing their trips to the store. */
export const together = (selections: ReadonlyArray<Selection>): Selection =>
  function* () {
    let running = selections.map((selection) => ({ steps: selection(), needs: [] as Need[] }))
    let rows = Rows.empty
    while (true) {
      running = running.flatMap(({ steps }) => {
        const step = steps.next(rows)
        return step.done ? [] : [{ steps, needs: [...step.value] }]
      })
      if (running.length === 0) return
      rows = yield running.flatMap(({ needs }) => needs)
    }
  }

export type Entries = Iterable<readonly [key: string, value: string]>

/** Runs a selection. Gives undefined if it needs everything, or if `fetch` cannot answer. */
export const select = <E>(
  selection: Selection,
  fetch: (needs: ReadonlyArray<Need>) => Effect.Effect<Entries | undefined, E>,
): Effect.Effect<Catalog | undefined, E> =>
  Effect.gen(function* () {
    const [values, coverage, steps] = [new Map<string, string>(), new Coverage(), selection()]
    let rows = Rows.of([], coverage)
    for (let step = steps.next(rows); !step.done; step = steps.next(rows)) {
      if (step.value.includes(EVERYTHING)) return undefined
      const needs = [...new Map(step.value.map((need) => [`${need.kind} ${need.key}`, need])).values()].filter(
        (need) => !rows.covers(need),
      )
      for (const need of needs) coverage.add(need)
      if (needs.length === 0) continue
      const fetched = yield* fetch(needs)
      if (!fetched) return undefined
      for (const [key, value] of fetched) {
        values.set(key, value)
        coverage.add({ kind: "row", key })
      }
      rows = Rows.of(values, coverage)
    }
    return rows
  })

const indexedKeys = (catalog: Catalog, index: Index<unknown>, start: string, value: string | undefined) => {
  const ids = catalog.idsBy(index)
  const values = value === undefined ? [...ids.keys()].filter((one) => index.key(one).startsWith(start)) : [value]
  return values.flatMap((one) => ids.get(one) ?? []).map((id) => index.table.prefix + segment(id))
}

/** Answers needs from a whole catalog in memory. */
export function* entriesFor(catalog: Catalog, needs: ReadonlyArray<Need>): Entries {
  for (const need of needs) {
    if (need.kind === "prefix") yield* catalog.entries(need.key)
    else {
      for (const key of need.kind === "row" ? [need.key] : indexedKeys(catalog, need.index, need.key, need.value)) {
        const value = catalog.value(key)
        if (value !== undefined) yield [key, value]
      }
    }
  }
}
