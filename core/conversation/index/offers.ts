import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Entry } from "../../catalog/entries.js"
import { entriesOf } from "../../catalog/entries.js"
import { siteMatcher } from "../../catalog/site/matcher.js"
import { upTo } from "../../kernel/input-limits.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { isForModel } from "../load/instructions.js"
import { type IndexEntry, summaryOf } from "./skill-index.js"

/** As long as a browser allows. */
export const PageUrl = upTo(2 * 1024 * 1024, Schema.String)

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
export const oncePer = <Key extends object, Value>(make: (key: Key) => Value) => {
  const made = new WeakMap<Key, Value>()
  return (key: Key): Value => {
    const value = made.get(key) ?? make(key)
    made.set(key, value)
    return value
  }
}

const offersFrom = oncePer((entries: ReadonlyArray<Entry>): Offers => {
  const all = entries.map(({ skill, card, enabled }) => {
    const loadable = enabled && isForModel(skill, card)
    return { skill, card, enabled, loadable, name: skill.name, summary: summaryOf(card) }
  })
  return { all, scopedTo: siteMatcher(all, ({ enabled, card }) => (enabled ? card.sites : [])) }
})

export const offersOf = (catalog: Catalog) => Effect.map(entriesOf(catalog), offersFrom)

/** Whether a skill applies on a page. With no page, only those that name no sites do. */
export const appliesAt = (offers: Offers, url: URL | undefined) => {
  const scoped = new Set(url && offers.scopedTo(url))
  return (offer: Offer) => offer.card.sites.length === 0 || scoped.has(offer)
}
