import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { PlacedDraft, PluginDraft, Skipped } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin } from "../../catalog/plugin/read/json-file.js"
import { claimPresetIds, readPresets } from "../../catalog/plugin/read/preset-file.js"
import { readSites } from "../../catalog/plugin/read/sites-file.js"
import { policyPath } from "../../catalog/skill/read/companions.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { collectionLimits } from "../../files/tree/limits.js"
import type { LoadedFile, TreeFile } from "../../files/tree/tree.js"
import type { Refused } from "../../kernel/errors.js"
import { join, relativeTo } from "../discover/listing.js"
import { isWiring, strayCommands, wiringOf } from "../discover/not-imported.js"
import type { EcosystemOffer } from "../discover/offer.js"
import { loaderFor, refuseUnsafe } from "./load.js"
import { draftOfFile, draftOfFolder } from "./read-skill.js"
import type { Reading } from "./reading.js"
import { type Referrer, referencedFiles } from "./references.js"

/** Takes what is usable of a plugin written for another tool, and reports the rest. */
export const readEcosystem = Effect.fnUntraced(function* (reading: Reading, offer: EcosystemOffer) {
  const { listing, profile } = reading
  const { id, path: root, described } = offer
  if (profile !== "default") {
    return yield* invalidPlugin(
      `Plugin ${id} does not declare its assets, so --strict refuses it. Leave out --strict, or declare them with "skillbook plugin pack".`,
    )
  }
  for (const folder of offer.shared ? offer.skillFolders : [root]) yield* refuseUnsafe(listing, folder)

  const load = loaderFor(`Plugin ${id}`, collectionLimits)
  const unusable: Array<Skipped> = []
  const skills: Array<PlacedDraft> = []
  const assets: Array<Referrer> = []
  const usable = <A>(path: string, read: Either.Either<A, Refused>) => {
    if (Either.isLeft(read)) unusable.push({ path, reason: read.left.message })
    return Either.getOrUndefined(read)
  }
  const take = (path: string, read: Either.Either<Draft, Refused>, referrers: ReadonlyArray<Referrer>) => {
    const draft = usable(path, read)
    if (!draft) return
    skills.push({ path: relativeTo(root, path), oneFile: draft.kind === "command", draft })
    assets.push(...referrers)
  }

  for (const folder of offer.skillFolders) {
    // A skill that is its plugin's whole folder must not carry the plugin's wiring in with it.
    const isOwn = ({ path }: TreeFile) =>
      folder !== root || path === join(root, policyPath) || !isWiring(relativeTo(root, path))
    const files = yield* load(listing.filesUnder(folder).filter(isOwn), folder)
    const home = relativeTo(root, folder)
    const referrers = files.map((file) => ({ file: { ...file, path: join(home, file.path) }, home }))
    take(folder, draftOfFolder(reading, folder, files), referrers)
  }
  for (const file of yield* load(offer.commands, root)) {
    take(join(root, file.path), draftOfFile(reading, join(root, file.path), file, "command"), [{ file }])
  }

  const dataFiles: Array<LoadedFile> = []
  const readData = <A>(
    files: ReadonlyArray<TreeFile>,
    parse: (bytes: Uint8Array, path: string) => Either.Either<ReadonlyArray<A>, Refused>,
  ) =>
    Effect.map(load(files, root), (loaded) =>
      loaded.flatMap((file) => {
        const items = usable(join(root, file.path), parse(file.bytes, join(root, file.path)))
        if (items) dataFiles.push(file)
        return items ?? []
      }),
    )
  const ids = new Set<string>()
  const presets = yield* readData(offer.presets, (bytes, path) =>
    Either.flatMap(readPresets(bytes, path), (read) => claimPresetIds(ids, read, path)),
  )
  const sites = yield* readData(offer.sites, readSites)
  if (skills.length + presets.length + sites.length === 0) {
    return yield* invalidPlugin(
      [`Plugin ${id} has nothing usable.`, ...unusable.map(({ reason }) => reason)].join("\n"),
    )
  }

  const referenced = yield* referencedFiles(listing, root, [...assets, ...dataFiles.map((file) => ({ file }))], load)
  const seen = new Set([
    ...offer.commands.map(({ path }) => relativeTo(root, path)),
    ...referenced.map(({ path }) => path),
  ])
  const changed = described.name !== undefined && described.name !== id
  return {
    id,
    name: (described.displayName ?? described.name ?? id).slice(0, 200),
    version: described.version,
    description: described.description,
    format: "ecosystem",
    skills,
    presets,
    sites,
    files: [...dataFiles, ...referenced],
    skipped: [...offer.skipped, ...unusable, ...strayCommands(listing, offer, seen), ...wiringOf(listing, offer)],
    warnings: changed ? [{ code: "name-changed", message: `The plugin "${described.name}" gets the id ${id}.` }] : [],
  } satisfies PluginDraft
})
