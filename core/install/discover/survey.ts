import * as Effect from "effect/Effect"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin } from "../../catalog/plugin/read/json-file.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import { type TreeFile, unsafeEntry } from "../../files/tree/tree.js"
import type { OpenSource } from "../../source/sources.js"
import { type Layout, layoutOf } from "./layout.js"
import { type Listed, listedPlugins } from "./listed-plugins.js"
import { agentFolderOf, inPathOrder, isWithin, join, type Listing, listingOf, nearest } from "./listing.js"
import type { EcosystemOffer, Offer, PluginOffer } from "./offer.js"
import { type Candidate, pluginOffer } from "./plugin-offer.js"

/** What a source holds. Only manifests and marketplaces have been read. */
export interface Survey {
  readonly listing: Listing
  /** Plugins, and the skills that no plugin takes, in path order. */
  readonly offers: ReadonlyArray<Offer>
  /** Every skill that can be taken by itself, with the ecosystem plugin that it would otherwise come in. */
  readonly skills: ReadonlyArray<{ readonly path: string; readonly plugin: EcosystemOffer | undefined }>
  /** Whether the root has a SKILL.md, and is neither a plugin nor a marketplace. */
  readonly isOneSkill: boolean
  readonly geminiManifests: ReadonlyArray<TreeFile>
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
  const inAgentFolder = ([path]: readonly [string, unknown]) => Number(agentFolderOf(`${path}/`) !== undefined)
  for (const [path, manifests] of [...layout.manifests].sort((a, b) => inAgentFolder(a) - inAgentFolder(b))) {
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
const withoutRepeatedIds = (plugins: ReadonlyArray<PluginOffer>): ReadonlyArray<PluginOffer> => {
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
export const survey = Effect.fn("survey")(function* (
  { tree, origin }: OpenSource,
  root?: Candidate["entries"][number],
) {
  const layout = layoutOf(tree, Boolean(origin.path))
  const listing = listingOf(tree, layout.skillFolders)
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
      offer.kind === "ecosystem" ? offer.skillFolders.map((path) => [path, offer] as const) : [],
    ),
  )
  const skills = layout.skillFolders.filter(isOpen).map((path) => ({ path, plugin: owners.get(path) }))
  const loose = skills.filter(({ plugin }) => plugin === undefined).map(({ path }): Offer => ({ kind: "skill", path }))
  const runnable = layout.runnableFolders
    .filter(isOpen)
    .map((path) => ({ path, reason: "A runnable package comes in only by itself. Add its own folder." }))

  const offers = [...withoutRepeatedIds([...outermost, ...elsewhere]), ...loose].sort((a, b) =>
    inPathOrder(a.path, b.path),
  )
  // A broken link where a skill should be has no SKILL.md to mark it.
  const unreachable = tree.unsafe
    .filter(({ path }) => [path, parentOf(path)].map(lastPart).includes("skills") && !listing.skillHolding(path))
    .filter(({ path }) => !local.some((plugin) => isWithin(plugin.path, path)))
    .map((entry) => ({ path: entry.path, reason: unsafeEntry(entry).message }))
  const isOneSkill =
    loose[0]?.path === "" && !collections.has("") && offers.every(({ kind, path }) => kind === "skill" || path !== "")
  const { geminiManifests } = layout
  return {
    listing,
    offers,
    skills,
    isOneSkill,
    geminiManifests,
    skipped: [...skipped, ...runnable, ...unreachable],
  } satisfies Survey
})
