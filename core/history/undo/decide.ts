import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { plugins } from "../../catalog/plugin/tables.js"
import { skills } from "../../catalog/skill/tables.js"
import type { Fact, Opposite } from "../../ledger/events/definition.js"
import { evolve, project, rowChanges } from "../../ledger/rows/project.js"
import { CATALOG, type Catalog } from "../../ledger/rows/rows.js"

/** Why a change cannot be taken back. `keys` are the rows through which a later change stands in the way. */
export interface Obstacle {
  readonly reason: string
  readonly keys: ReadonlyArray<string>
}

/** The facts that take back a whole change, last first, or why one of its events is final. */
export const oppositeOf = (facts: ReadonlyArray<Fact>): Opposite => {
  const undoing: Array<Fact> = []
  for (const { definition, data } of facts.toReversed()) {
    const opposite = definition.opposite(data)
    if ("final" in opposite) return opposite
    undoing.push(...opposite)
  }
  return undoing
}

const withSortedKeys = (_: string, value: unknown) =>
  Predicate.isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value

/** Compares rows as values: another build may have written the same fields in another order. */
const sameValue = (stored: string | undefined, written: string) => {
  const canonical = (row: string) => JSON.stringify(JSON.parse(row), withSortedKeys)
  return stored === written || (stored !== undefined && canonical(stored) === canonical(written))
}

/** The rows that are no longer as the facts left them. */
const changedSince = (catalog: Catalog, facts: ReadonlyArray<Fact>) => {
  const { put, remove } = rowChanges(CATALOG, facts.flatMap(project))
  return [
    ...put.filter(({ key, value }) => !sameValue(catalog.value(key), value)),
    ...remove.filter(({ key }) => catalog.value(key) !== undefined),
  ].map(({ key }) => key)
}

/** What no catalog may hold: two skills with one name or command, or a skill without its plugin. */
const brokenRule = (catalog: Catalog): Obstacle | undefined => {
  const holders = new Map<string, string>()
  for (const { id, name, command, plugin } of catalog.all(skills).values()) {
    const key = skills.key(id)
    if (plugin && !catalog.all(plugins).has(plugin.id)) {
      return { reason: `${name} would be left without its plugin`, keys: [key, plugins.key(plugin.id)] }
    }
    for (const taken of command ? [name, command] : [name]) {
      const holder = holders.get(taken)
      if (holder) return { reason: `${taken} has been taken since`, keys: [key, holder] }
      holders.set(taken, key)
    }
  }
  return undefined
}

/** A change can be taken back while the rows it wrote are as it left them, and the result is a sound catalog. */
export const decideUndo = (
  catalog: Catalog,
  facts: ReadonlyArray<Fact>,
): Either.Either<ReadonlyArray<Fact>, Obstacle> => {
  const undoing = oppositeOf(facts)
  if ("final" in undoing) return Either.left({ reason: undoing.final, keys: [] })
  if (undoing.length === 0) return Either.left({ reason: "it only records what happened", keys: [] })
  const keys = changedSince(catalog, facts)
  if (keys.length > 0) return Either.left({ reason: "a later change depends on it", keys })
  const obstacle = brokenRule(evolve(catalog, undoing))
  return obstacle ? Either.left(obstacle) : Either.right(undoing)
}
