import * as Effect from "effect/Effect"
import { plugins } from "../../catalog/plugin/tables.js"
import { skills } from "../../catalog/skill/tables.js"
import { emptyIndex, rank, withDocuments } from "../../conversation/search/segments.js"
import { knownSources, type Listed } from "../../install/listings/listings.js"
import { summarize } from "../../install/listings/manage.js"
import { remedy } from "../../kernel/errors.js"
import { describeSource, type Origin, sourceRef } from "../../kernel/origin.js"
import { count } from "../../kernel/text.js"
import { currentCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"

/** What to give `add`. Only a path and a GitHub repository can be typed with a folder; others are opened at the top. */
const addInputOf = (origin: Origin, { kind, name, path }: Listed) => {
  const hasFolder = origin.kind === "path" || origin.kind === "github"
  const address = hasFolder ? sourceRef(origin).replace(/^github:/, "") : origin.location
  const source = origin.kind === "git" && /^https?:.*(?<!\.git)$/.test(address) ? `git+${address}` : address
  const folder = path === undefined ? undefined : `./${hasFolder || !origin.path ? "" : `${origin.path}/`}${path}`
  return {
    source,
    ...(origin.ref && { ref: origin.ref }),
    ...(kind === "skill" ? { skills: [folder ?? name] } : { plugins: [name] }),
  }
}

/** A skill counts if it came from that source under that name, by itself or in its plugin. A plugin goes by its id. */
const isInstalled = (catalog: Catalog, { location }: Origin, { kind, name, plugin, path }: Listed) =>
  kind === "plugin"
    ? catalog.all(plugins).has(name)
    : [...catalog.all(skills).values()].some((skill) => {
        if (skill.asked !== name) return false
        if (skill.plugin) return skill.plugin.id === plugin
        return skill.origin?.location === location && (skill.origin.path ?? "").endsWith(path ?? "")
      })

export const findInSources = Effect.fnUntraced(function* (query: string, limit: number) {
  const catalog = yield* currentCatalog
  const sources = yield* knownSources(catalog)
  const offered = sources.flatMap(({ origin, listing }) => listing?.entries.map((entry) => ({ origin, entry })) ?? [])
  const documents = offered.map(({ entry: { name, description, plugin } }) => ({
    id: name,
    name,
    description,
    aliases: plugin ? [`${plugin}:${name}`] : [],
  }))
  const { best, explain } = yield* rank(withDocuments(emptyIndex, documents), query)
  const shown = best(limit)
  const matches = explain(shown)
  const results = shown
    .flatMap(({ number }) => offered[number] ?? [])
    .map(({ origin, entry }, n) => ({
      name: entry.name,
      kind: entry.kind,
      description: entry.description,
      source: describeSource(origin),
      installed: isInstalled(catalog, origin, entry),
      matched: matches[n] ?? [],
      add: addInputOf(origin, entry),
    }))
  const unlisted = sources.filter(({ listing }) => !listing).length
  const warning = {
    code: "not-listed",
    message: `${count(unlisted, "source has", "sources have")} no listing, and could not be searched.`,
    remedies: [remedy("list every source", "sourceRefresh")],
  }
  return { results, sources: sources.map(summarize), warnings: unlisted > 0 ? [warning] : [] }
})
