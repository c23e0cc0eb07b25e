import * as Effect from "effect/Effect"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin } from "../../catalog/plugin/read/json-file.js"
import { parentOf } from "../../files/tree/path.js"
import type { Tree } from "../../files/tree/tree.js"
import { type Layout, layoutOf } from "./layout.js"
import { type Listed, listedPlugins } from "./listed-plugins.js"
import { inPathOrder, join, type Listing, listingOf, nearest } from "./listing.js"
import type { Offer, PluginOffer } from "./offer.js"
import { type Candidate, pluginOffer } from "./plugin-offer.js"

/** What a source holds. Only manifests and marketplaces have been read. */
export interface Survey {
  readonly listing: Listing
  /** Plugins, and the skills that no plugin takes, in path order. */
  readonly offers: ReadonlyArray<Offer>
  /** Every skill that can be taken by itself, with the ecosystem plugin that it would otherwise come in. */
  readonly skills: ReadonlyArray<{ readonly path: string; readonly plugin: string | undefined }>
  readonly skipped: ReadonlyArray<Skipped>
}

const candidatesOf = (
  listing: Listing,
  layout: Layout,
  listed: ReadonlyArray<Listed>,
  collections: ReadonlySet<string>,
) => {
  const candidates = new Map<string, Candidate>()
  for (const { path, entry, root, shared } of listed) {
    const key = shared ? `${path}\0${entry.name}` : path
    const manifests = shared ? [] : (layout.manifests.get(path) ?? [])
    candidates.set(key, {
      path,
      manifests,
      entries: [...(candidates.get(key)?.entries ?? []), entry],
      shared,
      listedIn: root,
    })
  }
  const holds = (path: string, folder: string) => listing.filesUnder(join(path, folder)).length > 0
  for (const [path, manifests] of layout.manifests) {
    // A bare plugin.json deep in a repository, with no assets beside it, is not worth reading.
    const isOurs =
      manifests[0]?.path !== join(path, "plugin.json") ||
      layout.skillFolders.includes(path) ||
      path === "" ||
      ["skills", "commands"].some((folder) => holds(path, folder))
    if (isOurs && !candidates.has(path) && !collections.has(path))
      candidates.set(path, { path, manifests, entries: [], shared: false })
  }
  return [...candidates.values()]
}

/** Of two plugins with one id, the first is offered: a listed one before an unlisted one, and a local before a remote. */
const withoutTwins = (plugins: ReadonlyArray<PluginOffer>): ReadonlyArray<PluginOffer> => {
  const firsts = new Map<string, PluginOffer>()
  return plugins.map((offer) => {
    if (offer.kind === "unusable") return offer
    const first = firsts.get(offer.id) ?? offer
    firsts.set(offer.id, first)
    if (first === offer) return offer
    const { id, aliases, path } = offer
    const error = invalidPlugin(
      `Plugin ${id} is also at ${first.path || "the top"}. Add this one's own folder to get it.`,
    )
    return { kind: "unusable", id, aliases, path, error, broken: false }
  })
}

/** `root` says that the whole tree is one plugin, as when a marketplace elsewhere points at it. */
export const survey = Effect.fn("survey")(function* (tree: Tree, root?: Candidate["entries"][number]) {
  const listing = listingOf(tree)
  const layout = layoutOf(tree)
  const { entries, collections, skipped } = yield* listedPlugins(listing, layout)
  const candidates = root
    ? [{ path: "", manifests: layout.manifests.get("") ?? [], entries: [root], shared: false }]
    : candidatesOf(
        listing,
        layout,
        entries.filter((entry) => entry.kind === "listed"),
        collections,
      )
  const skillFolders = new Set(layout.skillFolders)
  const read = yield* Effect.forEach(candidates, (one) => pluginOffer(listing, skillFolders, one))
  const local: ReadonlyArray<PluginOffer> = read.filter((offer) => offer !== undefined)

  // All that is in a declared plugin's folder comes under its rules, and a broken manifest may have declared one.
  const closed = new Set(
    local
      .filter((offer) => offer.kind === "declared" || (offer.kind === "unusable" && offer.broken))
      .map(({ path }) => path),
  )
  const isOpen = (path: string) => nearest(closed, path) === undefined
  const outermost = local.filter(({ path }) => path === "" || isOpen(parentOf(path)))
  const elsewhere = entries.filter((entry) => entry.kind !== "listed").filter(({ path }) => !root && isOpen(path))
  const owners = new Map(
    outermost.flatMap((offer) =>
      offer.kind === "ecosystem" ? offer.skillFolders.map((path) => [path, offer.id] as const) : [],
    ),
  )
  const skills = layout.skillFolders.filter(isOpen).map((path) => ({ path, plugin: owners.get(path) }))
  const loose = skills.filter(({ plugin }) => plugin === undefined).map(({ path }): Offer => ({ kind: "skill", path }))
  const runnable = layout.runnableFolders
    .filter(isOpen)
    .map((path) => ({ path, reason: "A runnable package comes in only by itself. Add its own folder." }))

  const offers = [...withoutTwins([...outermost, ...elsewhere]), ...loose].sort((a, b) => inPathOrder(a.path, b.path))
  return { listing, offers, skills, skipped: [...skipped, ...runnable] } satisfies Survey
})
