import * as Effect from "effect/Effect"
import { mayMention, mentionsIn } from "../../catalog/plugin/read/mentions.js"
import { isWiring } from "../../catalog/plugin/wiring.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { parentOf } from "../../files/tree/path.js"
import type { LoadedFile, TreeFile } from "../../files/tree/tree.js"
import { retryWith, type Warning } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { isWithin, join, type Listing, relativeTo, resolve } from "../discover/listing.js"
import type { EcosystemOffer } from "../discover/offer.js"
import { somePaths } from "./file-warnings.js"
import type { Loader } from "./load.js"

/** A file at its path within the plugin, with the folder of the skill that it is part of. */
export interface Referrer {
  readonly file: LoadedFile
  readonly home?: string | undefined
}

/** The places within a plugin that a file mentions, whether or not anything is there. */
export const placesIn = ({ file, home }: Referrer): ReadonlyArray<string> => {
  if (!mayMention(file.path)) return []
  const places = new Set<string>()
  for (const { path, root } of mentionsIn(textOf(file.bytes))) {
    const bases = root ? [""] : [parentOf(file.path), home ?? parentOf(file.path)]
    for (const base of bases) {
      const place = resolve(base, path)
      // A mention of a folder above the file says where things are; it does not ask for all of them.
      if (place !== undefined && !isWithin(place, file.path)) places.add(place)
    }
  }
  return [...places]
}

/** The other files of a plugin that its assets refer to, directly or through each other. */
export const referencedFiles = Effect.fnUntraced(function* (
  listing: Listing,
  root: string,
  assets: ReadonlyArray<Referrer>,
  load: Loader,
) {
  const taken = new Set(assets.map(({ file }) => file.path))
  const isWanted = ({ path }: TreeFile) => !taken.has(relativeTo(root, path)) && !isWiring(relativeTo(root, path))
  const found: Array<LoadedFile> = []
  const visited = new Set<string>()
  const queue = listing.filesUnder(root).some(isWanted) ? [...assets] : []
  for (const referrer of queue) {
    for (const place of placesIn(referrer)) {
      if (visited.has(place)) continue
      visited.add(place)
      const file = listing.file(join(root, place))
      for (const loaded of yield* load(
        (file ? [file] : listing.filesUnder(join(root, place))).filter(isWanted),
        root,
      )) {
        taken.add(loaded.path)
        found.push(loaded)
        queue.push({ file: loaded })
      }
    }
  }
  return found
})

/** Warns of the files of its plugin that a skill refers to, and loses by coming in alone. */
export const missingSharedFiles = (
  listing: Listing,
  folder: string,
  draft: Draft,
  plugin: EcosystemOffer | undefined,
): ReadonlyArray<Warning> => {
  if (!plugin) return []
  const home = relativeTo(plugin.path, folder)
  const missing = draft.files
    .flatMap((file) => placesIn({ file: { ...file, path: join(home, file.path) }, home }))
    .map((place) => join(plugin.path, place))
    .filter((path) => listing.skillHolding(`${path}/`) !== folder)
    .filter((path) => listing.file(path) || listing.filesUnder(path).length > 0)
  if (missing.length === 0) return []
  const message = `${draft.name} refers to files outside its folder: ${somePaths([...new Set(missing)])}.`
  return [{ code: "missing-companions", message, remedies: [retryWith("get them too", { plugins: [plugin.id] })] }]
}
