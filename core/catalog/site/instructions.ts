import * as Effect from "effect/Effect"
import { textOrPurged } from "../../kernel/text.js"
import { readContent } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type Selection, selecting } from "../../ledger/rows/selection.js"
import { plugins } from "../plugin/tables.js"
import { isPluginOn, pluginSwitches } from "../skill/tables.js"
import { type SiteInstruction, userSites } from "./events.js"
import { siteMatcher } from "./matcher.js"

export interface Site extends SiteInstruction {
  /** The pattern, or `<plugin>:<pattern>`. */
  readonly id: string
  readonly plugin: string | null
  readonly enabled: boolean
}

/** The rows that `allSites` reads. */
export const siteRows: Selection = selecting(userSites.all, plugins.all, pluginSwitches.all)

/** The user's site instructions and then the plugins', in an order that depends on nothing but what they are. */
export const allSites = (catalog: Catalog): ReadonlyArray<Site> => {
  const byId = (a: Site, b: Site) => (a.id < b.id ? -1 : Number(a.id > b.id))
  const own = [...catalog.all(userSites)].map(([id, site]) => ({ ...site, id, plugin: null, enabled: true }))
  const others = [...catalog.all(plugins)].flatMap(([plugin, { sites }]) =>
    sites.map((site) => ({ ...site, id: `${plugin}:${site.pattern}`, plugin, enabled: isPluginOn(catalog, plugin) })),
  )
  return [...own.sort(byId), ...others.sort(byId)]
}

/** Finds a page's instructions. One that repeats another, as an unedited copy does, is said once. */
export const sitesMatcher = <Item extends { pattern: string; prompt: string; enabled: boolean }>(
  sites: ReadonlyArray<Item>,
) => {
  const matching = siteMatcher(sites, ({ enabled, pattern }) => (enabled ? [pattern] : []))
  return (url: URL) => [...new Map(matching(url).map((site) => [site.prompt + site.pattern, site])).values()]
}

const matcherOf = (catalog: Catalog) => sitesMatcher(catalog.derive(allSites))

export const withPrompts = (sites: ReadonlyArray<Site>) =>
  Effect.map(readContent(sites.map(({ prompt }) => prompt)), (blobs) =>
    sites.map((site) => ({ ...site, prompt: textOrPurged(blobs.get(site.prompt)) })),
  )

export const instructionsAt = (catalog: Catalog, url: URL) => withPrompts(catalog.derive(matcherOf)(url))
