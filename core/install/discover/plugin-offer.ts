import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin } from "../../catalog/plugin/read/json-file.js"
import {
  declaredManifestPath,
  type EcosystemManifest,
  pluginIdFrom,
  readManifest,
} from "../../catalog/plugin/read/manifest.js"
import type { Entry } from "../../catalog/plugin/read/marketplace.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { byPath, lastPart, parentOf } from "../../files/tree/path.js"
import type { TreeFile } from "../../files/tree/tree.js"
import { loadJson } from "../read/load.js"
import { inPathOrder, join, type Listing, resolve } from "./listing.js"
import { wiringOf } from "./not-imported.js"
import { type EcosystemOffer, listsContent, type PluginOffer } from "./offer.js"

/** A folder that may be a plugin, with what describes it. */
export interface Candidate {
  readonly path: string
  readonly manifests: ReadonlyArray<TreeFile>
  readonly entries: ReadonlyArray<Pick<Entry, "name" | "described">>
  readonly shared: boolean
  readonly listedIn?: string
}

const merge = (all: ReadonlyArray<EcosystemManifest>): EcosystemManifest => {
  const first = (field: "name" | "displayName" | "version" | "description") => all.find((one) => one[field])?.[field]
  return {
    name: first("name"),
    displayName: first("displayName"),
    version: first("version"),
    description: first("description"),
    skills: all.some((one) => one.skills) ? [...new Set(all.flatMap((one) => one.skills ?? []))] : undefined,
    commands: [...new Set(all.flatMap((one) => one.commands))],
    unused: [...new Set(all.flatMap((one) => one.unused))],
  }
}

const contentOf = (
  listing: Listing,
  skills: ReadonlySet<string>,
  { path, manifests, shared }: Candidate,
  described: EcosystemManifest,
) => {
  const skipped: Array<Skipped> = []
  const gather = <A>(
    usual: string,
    written: ReadonlyArray<string>,
    find: (place: string) => ReadonlyArray<A>,
    findUsual = find,
  ) => {
    const found = new Set(shared ? [] : findUsual(join(path, usual)))
    const searched = new Set<string | undefined>()
    for (const text of written) {
      const place = resolve("", text.replace(/^\$\{\w*PLUGIN_ROOT\}/, "."))
      if (place !== undefined && searched.has(place)) continue
      searched.add(place)
      const more = place === undefined ? [] : find(join(path, place))
      for (const item of more) found.add(item)
      if (more.length > 0 || place === usual) continue
      const cause = place === undefined ? "it is outside the plugin" : `no ${usual} are there`
      skipped.push({ path: join(path, place ?? text), reason: `Listed under "${usual}", but ${cause}.` })
    }
    return [...found]
  }
  const skillsBelow = (place: string) =>
    [listing.file(place) ?? [], listing.filesUnder(place), listing.unsafeUnder(place)]
      .flat()
      .flatMap((file) => (isEntry(lastPart(file.path)) && skills.has(parentOf(file.path)) ? [parentOf(file.path)] : []))
  const skillsDirectlyIn = (place: string) =>
    skillsBelow(place).filter((folder) => folder === place || parentOf(folder) === place)
  const skillsListedAt = (place: string) =>
    skills.has(place) ? [place] : ([skillsDirectlyIn(place)].find((found) => found.length > 0) ?? skillsBelow(place))
  const filesAt = (extension: string) => (place: string) =>
    [listing.file(place) ?? [], listing.filesUnder(place).filter((file) => parentOf(file.path) === place)]
      .flat()
      .filter((file) => file.path.toLowerCase().endsWith(extension))
  const listedSkills = () =>
    gather("skills", described.skills ?? [], skillsListedAt, described.skills ? skillsDirectlyIn : skillsBelow)
  const own = skills.has(path) && !shared ? [path] : []
  // Below any skill but the root's, there are only that skill's files.
  const found = own.length > 0 && path !== "" ? own : [...new Set([...own, ...listedSkills()])]
  // A folder that is a plugin only because a marketplace lists it often holds its skills directly.
  const skillFolders = found.length === 0 && manifests.length === 0 && !shared ? [...new Set(skillsBelow(path))] : found
  return {
    skillFolders: skillFolders.sort(inPathOrder),
    commands: gather("commands", described.commands, filesAt(".md")).sort(byPath),
    presets: gather("presets", [], filesAt(".json")),
    sites: gather("sites", [], filesAt(".json")),
    skipped,
  }
}

const nothingToTake = (listing: Listing, offer: EcosystemOffer) => {
  const wiring = wiringOf(listing, offer).map(({ path }) => lastPart(path))
  const only = wiring.length > 0 ? ` It has only what comes with a whole plugin: ${wiring.join(", ")}.` : ""
  return invalidPlugin(`The plugin has nothing to take: no skills, commands, presets or sites.${only}`)
}

/** What a folder's manifests and marketplace entries make of it, if they make it a plugin. */
export const pluginOffer = Effect.fnUntraced(function* (
  listing: Listing,
  skills: ReadonlySet<string>,
  candidate: Candidate,
) {
  const { path, entries, shared } = candidate
  const aliases = entries.map(({ name }) => name)
  const fallback = pluginIdFrom(aliases[0] ?? "") || pluginIdFrom(lastPart(path) || listing.name) || "plugin"
  const descriptions: Array<EcosystemManifest> = []
  const faults: Array<Skipped> = []

  for (const file of candidate.manifests) {
    const read = yield* loadJson(file, readManifest)
    if (Either.isRight(read)) {
      const manifest = read.right
      if (manifest.format === "declared")
        return { kind: "declared", id: manifest.id, aliases, path, manifest } satisfies PluginOffer
      descriptions.push(manifest)
    } else if (file.path.endsWith(declaredManifestPath) || candidate.manifests.length === faults.length + 1) {
      // It may have been meant as a declared plugin, whose rules no other manifest can relax.
      return { kind: "unusable", id: fallback, aliases, path, error: read.left, broken: true } satisfies PluginOffer
    } else faults.push({ path: file.path, reason: read.left.message })
  }

  const described = merge([...descriptions, ...entries.map((entry) => entry.described)])
  // Many programs have a plugin.json of their own.
  const isForeign =
    entries.length === 0 && !described.name && candidate.manifests[0]?.path === join(path, "plugin.json")
  if (isForeign) return undefined
  const content = contentOf(listing, skills, candidate, described)
  const id = pluginIdFrom(described.name ?? "") || fallback
  const skipped = [...faults, ...content.skipped]
  const listedIn = descriptions.length === 0 || entries.some(listsContent) ? candidate.listedIn : undefined
  const offer: EcosystemOffer = {
    kind: "ecosystem",
    id,
    aliases,
    path,
    described,
    shared,
    listedIn,
    ...content,
    skipped,
  }
  if ([offer.skillFolders, offer.commands, offer.presets, offer.sites].some((found) => found.length > 0)) return offer
  return {
    kind: "unusable",
    id,
    aliases,
    path,
    error: nothingToTake(listing, offer),
    broken: false,
    ifWhole: !shared && wiringOf(listing, offer).length > 0 ? offer : undefined,
  } satisfies PluginOffer
})
