import * as Effect from "effect/Effect"
import { PURGED, textOf } from "../kernel/text.js"
import type { Reading } from "../ledger/library.js"
import { currentCatalog, Library, readContent } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { type Card, plainCard } from "./skill/card.js"
import type { Skill } from "./skill/skill.js"
import { isEnabled, skills } from "./skill/tables.js"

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

const lastListed = new WeakMap<Reading["view"], { readonly catalog: Catalog; readonly entries: ReadonlyArray<Entry> }>()

/** The entries of the present catalog: the same array until it changes. A past catalog may name purged cards. */
export const entriesOf = Effect.fnUntraced(function* (catalog: Catalog) {
  const { view } = yield* Library
  const last = lastListed.get(view)
  if (last?.catalog === catalog) return last.entries
  const entries = yield* readEntries(catalog, last?.entries)
  lastListed.set(view, { catalog, entries })
  return entries
})

export const currentEntries = Effect.flatMap(currentCatalog, entriesOf)
