import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin } from "../../catalog/plugin/read/json-file.js"
import { type Entry, readMarketplace } from "../../catalog/plugin/read/marketplace.js"
import { Refused } from "../../kernel/errors.js"
import { loadJson } from "../read/load.js"
import type { Layout } from "./layout.js"
import { type Listing, resolve } from "./listing.js"
import type { RemoteOffer, UnusableCode, UnusableOffer } from "./offer.js"

/** A marketplace entry for a folder of the same source. */
export interface Listed {
  readonly kind: "listed"
  readonly path: string
  readonly entry: Entry
  /** The marketplace's folder. */
  readonly root: string
  /** Whether the entry's own lists are the whole plugin, which lets several plugins share one folder. */
  readonly shared: boolean
}

const place = (listing: Listing, root: string, entry: Entry): Listed | RemoteOffer | UnusableOffer => {
  const { name, source, described } = entry
  const plugin = { id: name, aliases: [], path: root }
  const unusable = (error: Refused<UnusableCode>, path = root) =>
    ({ ...plugin, kind: "unusable", path, error, broken: false }) as const
  if (source.kind === "unusable") return unusable(source.error)
  if (source.kind === "remote") return { ...plugin, kind: "remote", entry, remote: source }
  const path = resolve(root, source.path)
  if (path === undefined) {
    const message = `The marketplace puts plugin ${name} at ${source.path}, which is outside the source.`
    return unusable(new Refused({ code: "unsafe-path", message }))
  }
  return listing.filesUnder(path).length === 0
    ? unusable(invalidPlugin(`The marketplace lists plugin ${name}, but its folder ${path} is missing.`), path)
    : { kind: "listed", path, entry, root, shared: path === root && described.skills !== undefined }
}

/** The entries of every marketplace. Those of one folder merge by name, and a local entry wins. */
export const listedPlugins = Effect.fnUntraced(function* (listing: Listing, layout: Layout) {
  const entries: Array<ReturnType<typeof place>> = []
  const skipped: Array<Skipped> = []
  const collections = new Set<string>()
  const rank = { listed: 0, remote: 1, unusable: 2 }
  for (const [root, files] of layout.marketplaces) {
    const byName = new Map<string, ReturnType<typeof place>>()
    for (const file of files) {
      const read = yield* loadJson(file, readMarketplace)
      if (Either.isLeft(read)) skipped.push({ path: file.path, reason: read.left.message })
      for (const entry of Either.getOrElse(read, () => [])) {
        const [placed, earlier] = [place(listing, root, entry), byName.get(entry.name)]
        if (!earlier || rank[placed.kind] < rank[earlier.kind]) byName.set(entry.name, placed)
      }
    }
    for (const placed of byName.values()) {
      entries.push(placed)
      if (placed.kind === "listed" && (placed.path !== root || placed.shared)) collections.add(root)
    }
  }
  return { entries, collections, skipped }
})
