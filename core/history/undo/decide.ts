import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { rowsOfPlugin } from "../../catalog/plugin/find.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { skills, skillsByName, skillsByPlugin } from "../../catalog/skill/tables.js"
import type { Remedy } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import { idOf, keysWritten } from "../../ledger/events/event-index.js"
import { evolve, project, rowChanges } from "../../ledger/rows/project.js"
import { CATALOG, type Catalog } from "../../ledger/rows/rows.js"
import type { Need } from "../../ledger/rows/table.js"
import { oppositeOf } from "../changes.js"
import { clashOf } from "../versions/decide-restore.js"

/** Why a change cannot be taken back. `keys` are the rows through which a later change stands in the way. */
export interface Obstacle {
  readonly reason: string
  readonly keys?: ReadonlyArray<string>
  readonly remedies?: ReadonlyArray<Remedy> | undefined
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

/** The skills that these facts put in the catalog, and the plugins that they take out. */
const effectOf = (facts: ReadonlyArray<Fact>) => {
  const { put, remove } = rowChanges(CATALOG, facts.flatMap(project))
  return {
    arriving: put.flatMap(({ key, value }) => (key.startsWith(skills.prefix) ? [skills.parse(value)] : [])),
    leaving: remove.flatMap(({ key }) => (key.startsWith(plugins.prefix) ? [idOf(key)] : [])),
  }
}

/** What no catalog may hold: two skills with one name or command, or a skill without its plugin. */
export const brokenRule = (catalog: Catalog, facts: ReadonlyArray<Fact>): Obstacle | undefined => {
  const [after, { arriving, leaving }] = [evolve(catalog, facts), effectOf(facts)]
  for (const skill of arriving) {
    const clash = clashOf(after, skill)
    if (clash) return { reason: `${clash.taken} has been taken since`, keys: [skills.key(clash.holder.id)] }
  }
  const members = [...after.idsBy(skillsByPlugin).values()].flat().flatMap((id) => after.get(skills, id) ?? [])
  for (const { id, name, plugin } of [
    ...arriving,
    ...members.filter(({ plugin }) => leaving.includes(plugin?.id ?? "")),
  ]) {
    if (plugin && !after.get(plugins, plugin.id)) {
      return { reason: `${name} would be left without its plugin`, keys: [skills.key(id), plugins.key(plugin.id)] }
    }
  }
  return undefined
}

/** The rows that `brokenRule` reads. */
export const rowsForRules = (facts: ReadonlyArray<Fact>): ReadonlyArray<Need> => {
  const { arriving, leaving } = effectOf(facts)
  return [
    ...arriving.flatMap((skill) => skillsByName.valuesOf(skill).map(skillsByName.where)),
    ...arriving.flatMap(({ plugin }) => (plugin ? [plugins.row(plugin.id)] : [])),
    ...leaving.map((id) => rowsOfPlugin(id)),
  ]
}

/** The rows that `decideUndo` reads. */
export const rowsToUndo = (facts: ReadonlyArray<Fact>): ReadonlyArray<Need> => {
  const undoing = oppositeOf(facts)
  if ("final" in undoing) return []
  return [...facts.flatMap(keysWritten).map((key): Need => ({ kind: "row", key })), ...rowsForRules(undoing)]
}

/** A change can be taken back while the rows it wrote are as it left them, and the result is a sound catalog. */
export const decideUndo = (
  catalog: Catalog,
  facts: ReadonlyArray<Fact>,
): Either.Either<ReadonlyArray<Fact>, Obstacle> => {
  const undoing = oppositeOf(facts)
  if ("final" in undoing) return Either.left({ reason: undoing.final, remedies: undoing.remedies })
  if (undoing.length === 0) return Either.left({ reason: "it only records what happened" })
  const keys = changedSince(catalog, facts)
  const obstacle = keys.length > 0 ? { reason: "a later change depends on it", keys } : brokenRule(catalog, undoing)
  return obstacle ? Either.left(obstacle) : Either.right(undoing)
}
