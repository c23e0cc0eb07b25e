import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Entry, entriesOf, perLibrary } from "../../catalog/entries.js"
import { siteMatcher } from "../../catalog/site/matcher.js"
import type { Card } from "../../catalog/skill/card.js"
import { upTo } from "../../kernel/input-limits.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { isForModel } from "../load/instructions.js"
import { type IndexEntry, summaryOf } from "./skill-index.js"

/** As long as a browser allows. */
export const PageUrl = upTo(2 * 1024 * 1024, Schema.String)

export const Except = Schema.optional(
  Schema.Array(Schema.String).annotations({ description: "Skills to leave out, such as those an agent has already" }),
)

/** Whether none of these names is a skill's, be it as `<plugin>:<name>`. */
export const notAmong = (names: ReadonlyArray<string> = []) => {
  const set = new Set(names.map((name) => name.normalize()))
  return ({ skill: { name, plugin, asked } }: Entry) => !set.has(name) && !(plugin && set.has(`${plugin.id}:${asked}`))
}

/** A skill as the index, search and suggestions see it. */
export interface Offer extends Entry, IndexEntry {
  /** Enabled, and for a model to load. */
  readonly loadable: boolean
}

export interface Offers {
  /** By name. */
  readonly all: ReadonlyArray<Offer>
  /** The enabled skills that have a site pattern for this page. */
  readonly scopedTo: (url: URL) => ReadonlyArray<Offer>
}

/** Remembers what is made from an object for as long as that object lives. */
const oncePer = <Key extends object, Value>(make: (key: Key) => Value) => {
  const made = new WeakMap<Key, Value>()
  return (key: Key): Value => {
    const value = made.get(key) ?? make(key)
    made.set(key, value)
    return value
  }
}

const summaryFor = oncePer<Card, string>(summaryOf)

const offerOf = oncePer(({ skill, card, enabled }: Entry): Offer => {
  const loadable = enabled && isForModel(skill, card)
  return { skill, card, enabled, loadable, name: skill.name, summary: summaryFor(card) }
})

/** Finds places in a list of cards. It knows no switches, so it outlasts a toggle. */
const matcherOf = (cards: ReadonlyArray<Card>) => {
  const matching = siteMatcher([...cards.entries()], ([, { sites }]) => sites)
  return { cards, placesFor: (url: URL) => matching(url).map(([at]) => at) }
}

const lastOffered = perLibrary(
  (): { entries?: ReadonlyArray<Entry>; offers?: Offers; matcher: ReturnType<typeof matcherOf> } => ({
    matcher: matcherOf([]),
  }),
)

/** The same object until skills or switches change. Site patterns are parsed again only if a card with some changes. */
export const offersOf = Effect.fnUntraced(function* (catalog: Catalog) {
  const [entries, last] = [yield* entriesOf(catalog), yield* lastOffered]
  if (last.offers && last.entries === entries) return last.offers
  const all = entries.map(offerOf)
  const scoped = all.filter(({ card }) => card.sites.length > 0)
  const { cards } = last.matcher
  if (cards.length !== scoped.length || scoped.some(({ card }, at) => card !== cards[at]))
    last.matcher = matcherOf(scoped.map(({ card }) => card))
  const { placesFor } = last.matcher
  const scopedTo = (url: URL) =>
    placesFor(url)
      .flatMap((at) => scoped[at] ?? [])
      .filter(({ enabled }) => enabled)
  last.entries = entries
  last.offers = { all, scopedTo }
  return last.offers
})

/** Whether a skill applies on a page. With no page, only those that name no sites do. */
export const appliesAt = (offers: Offers, url: URL | undefined) => {
  const scoped = new Set(url && offers.scopedTo(url))
  return (offer: Offer) => offer.card.sites.length === 0 || scoped.has(offer)
}
