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
export const readEntries = (catalog: Catalog, earlier: ReadonlyArray<Entry> = []) => {
  const cards = new Map(earlier.map(({ skill, card }) => [skill.card, card]))
  const sorted = [...catalog.all(skills).values()].sort((a, b) => (a.name < b.name ? -1 : 1))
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
  const states = new WeakMap<Reading["view"], State>()
  return Effect.map(Library, ({ view }) => {
    const state = states.get(view) ?? initial()
    states.set(view, state)
    return state
  })
}

const lastListed = perLibrary((): { catalog?: Catalog; entries: ReadonlyArray<Entry> } => ({ entries: [] }))

const withSwitches = (catalog: Catalog, entries: ReadonlyArray<Entry>) =>
  entries.map((entry) =>
    isEnabled(catalog, entry.skill) === entry.enabled ? entry : { ...entry, enabled: !entry.enabled },
  )

/**
 * The entries of the present catalog: the same array until skills or switches change. A toggle replaces only the
 * entries that it switches, and a card is the same object for as long as a skill has it.
 */
export const entriesOf = Effect.fnUntraced(function* (catalog: Catalog) {
  const last = yield* lastListed
  const same = <A>(table: Table<A>) => last.catalog?.all(table) === catalog.all(table)
  if (same(skills) && same(skillSwitches) && same(pluginSwitches)) return last.entries
  const entries = same(skills) ? withSwitches(catalog, last.entries) : yield* readEntries(catalog, last.entries)
  last.catalog = catalog
  last.entries = entries
  return entries
})

export const currentEntries = Effect.flatMap(currentCatalog, entriesOf)
