import * as Effect from "effect/Effect"
import { PURGED, textOf } from "../kernel/text.js"
import type { Reading } from "../ledger/library.js"
import { currentCatalog, Library, readContent } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import type { Table } from "../ledger/rows/table.js"
import { type Card, plainCard } from "./skill/card.js"
import type { Skill } from "./skill/skill.js"
import { isEnabled, pluginSwitches, skillSwitches, skills } from "./skill/tables.js"

export interface Entry {
  readonly skill: Skill
  readonly card: Card
  /** The effective state: the skill's switch and its plugin's. */
  readonly enabled: boolean
}

const purgedCard = plainCard({ entry: "SKILL.md", description: PURGED, frontmatter: {} })

export const parseCard = (bytes: Uint8Array | undefined): Card => (bytes ? JSON.parse(textOf(bytes)) : purgedCard)

/** Joins skills to their cards, by name. It reads only the cards that `earlier` lacks. */
export const readEntries = (
  catalog: Catalog,
  earlier: ReadonlyArray<Entry> = [],
  some: Iterable<Skill> = catalog.all(skills).values(),
) => {
  const cards = new Map(earlier.map(({ skill, card }) => [skill.card, card]))
  const sorted = [...some].sort((a, b) => (a.name < b.name ? -1 : 1))
  return Effect.map(
    readContent(sorted.map((skill) => skill.card).filter((digest) => !cards.has(digest))),
    (read): ReadonlyArray<Entry> =>
      sorted.map((skill) => ({
        skill,
        card: cards.get(skill.card) ?? parseCard(read.get(skill.card)),
        enabled: isEnabled(catalog, skill),
      })),
  )
}

/** State that lives as long as an open library, for caches that follow it. */
export const perLibrary = <State>(initial: () => State) => {
  // `forget` stays the same object when a library is wrapped to read other blobs or rows.
  const states = new WeakMap<Reading["forget"], State>()
  return Effect.map(Library, ({ forget }) => {
    const state = states.get(forget) ?? initial()
    states.set(forget, state)
    return state
  })
}

const lastListed = perLibrary((): { catalog?: Catalog; entries: ReadonlyArray<Entry> } => ({ entries: [] }))

/** Entries of an earlier catalog that has the same skills. */
const withSwitches = (earlier: Catalog, catalog: Catalog, entries: ReadonlyArray<Entry>) => {
  const changesIn = (table: Table<boolean>) => {
    const [before, after] = [earlier.all(table), catalog.all(table)]
    return (id: string | undefined) => id !== undefined && before.get(id) !== after.get(id)
  }
  const [skillSwitched, pluginSwitched] = [changesIn(skillSwitches), changesIn(pluginSwitches)]
  return entries.map((entry) =>
    skillSwitched(entry.skill.id) || pluginSwitched(entry.skill.plugin?.id)
      ? { ...entry, enabled: isEnabled(catalog, entry.skill) }
      : entry,
  )
}

/**
 * The entries of the present catalog: the same array until skills or switches change. A toggle replaces only the
 * entries that it switches, and a card is the same object for as long as a skill has it.
 */
export const entriesOf = Effect.fnUntraced(function* (catalog: Catalog) {
  const last = yield* lastListed
  const same = <A>(table: Table<A>) => last.catalog?.all(table) === catalog.all(table)
  if (same(skills) && same(skillSwitches) && same(pluginSwitches)) return last.entries
  const entries =
    last.catalog && same(skills)
      ? withSwitches(last.catalog, catalog, last.entries)
      : yield* readEntries(catalog, last.entries)
  last.catalog = catalog
  last.entries = entries
  return entries
})

export const currentEntries = Effect.flatMap(currentCatalog, entriesOf)
