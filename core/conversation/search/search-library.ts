import * as Effect from "effect/Effect"
import { currentEntries, type Entry, readEntries } from "../../catalog/entries.js"
import { siteMatcher } from "../../catalog/site/matcher.js"
import { skills, switchesOf } from "../../catalog/skill/tables.js"
import { readCatalog } from "../../ledger/library.js"
import { retryConflicts } from "../../ledger/store/retry.js"
import { notAmong } from "../index/offers.js"
import { isForModel } from "../load/instructions.js"
import type { Hit } from "./ranking.js"
import { rank } from "./segments.js"
import { libraryIndex } from "./stored-index.js"

/** For more skills than this, reading the whole catalog is quicker than reading by key. */
const MOST_BY_KEY = 200

/** The index knows no switches, so each hit is looked up as the catalog is now. */
const entriesFor = (hits: ReadonlyArray<Hit>) =>
  hits.length > MOST_BY_KEY
    ? currentEntries
    : Effect.gen(function* () {
        const catalog = yield* readCatalog(function* () {
          const rows = yield hits.map(({ id }) => skills.row(id))
          yield hits.flatMap(({ id }) => rows.get(skills, id) ?? []).flatMap(switchesOf)
        })
        return yield* readEntries(
          catalog,
          [],
          hits.flatMap(({ id }) => catalog.get(skills, id) ?? []),
        )
      })

export const isLoadable = ({ skill, card, enabled }: Entry): boolean => enabled && isForModel(skill, card)

interface Filter {
  /** Also what a model may not load. */
  readonly all: boolean
  readonly page: URL | undefined
  readonly except: ReadonlyArray<string> | undefined
}

/** The best skills for a query. */
export const searchLibrary = Effect.fnUntraced(function* (query: string, limit: number, { all, page, except }: Filter) {
  const { best, explain } = yield* retryConflicts(Effect.flatMap(libraryIndex, (index) => rank(index, query)))
  const wanted = notAmong(except)
  const applies = ({ card }: Entry) =>
    !page || card.sites.length === 0 || siteMatcher([card], ({ sites }) => sites)(page).length > 0

  const found: Array<{ readonly hit: Hit; readonly entry: Entry }> = []
  for (let [from, size] = [0, limit * 2]; found.length < limit; from += size, size *= 4) {
    const next = best(from + size).slice(from)
    if (next.length === 0) break
    const entries = new Map<string, Entry>((yield* entriesFor(next)).map((entry) => [entry.skill.id, entry]))
    for (const hit of next) {
      const entry = found.length < limit && entries.get(hit.id)
      if (entry && (all || isLoadable(entry)) && wanted(entry) && applies(entry)) found.push({ hit, entry })
    }
  }
  const matches = explain(found.map(({ hit }) => hit))
  return found.map(({ entry }, n) => ({ ...entry, matched: matches[n] ?? [] }))
})
