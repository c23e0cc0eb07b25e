import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { licenseOf, mayGiveLicense } from "../../catalog/license.js"
import type { PlacedDraft, PluginDraft, Skipped } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin, maxJsonBytes } from "../../catalog/plugin/read/json-file.js"
import { claimPresetIds, readPresets } from "../../catalog/plugin/read/preset-file.js"
import { readSites } from "../../catalog/plugin/read/sites-file.js"
import { isWiring, readWiring } from "../../catalog/plugin/wiring.js"
import { policyPath } from "../../catalog/skill/read/companions.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { collectionLimits } from "../../files/tree/limits.js"
import { type LoadedFile, type TreeFile, unsafeEntry, unsafeReasons } from "../../files/tree/tree.js"
import { Refused, remedy, retryWith } from "../../kernel/errors.js"
import { isWithin, join, relativeTo } from "../discover/listing.js"
import { misplacedCommands, wiringOf } from "../discover/not-imported.js"
import type { EcosystemOffer } from "../discover/offer.js"
import { fileWarnings } from "./file-warnings.js"
import type { JsonRefusal } from "./load.js"
import { loaderFor } from "./load.js"
import { draftOfFile, draftOfFolder, entriesFault } from "./read-skill.js"
import type { Reading } from "./reading.js"
import { type Referrer, referencedFiles } from "./references.js"

/** Takes what is usable of a plugin written for another tool, and reports the rest. */
export const readEcosystem = Effect.fnUntraced(function* (reading: Reading, offer: EcosystemOffer, whole: boolean) {
  const { listing, profile } = reading
  const { id, path: root, described } = offer
  if (profile !== "default") {
    return yield* new Refused({
      code: "invalid-plugin",
      message: `Plugin ${id} does not declare its assets, so strict mode refuses it.`,
      facts: { plugin: id },
      remedies: [remedy("declare them", "plugin pack")],
    })
  }
  const ownSkills = new Set(offer.skillFolders)
  const unsafe = listing.unsafeUnder(root).filter(({ path }) => {
    const skill = listing.skillHolding(path)
    return skill !== undefined && isWithin(root, skill) ? ownSkills.has(skill) : !offer.shared
  })
  const leaving = unsafe.find(({ reason }) => reason === unsafeReasons.outside)
  if (leaving) return yield* unsafeEntry(leaving)

  const load = loaderFor(`Plugin ${id}`, collectionLimits)
  const unusable: Array<Skipped> = unsafe
    .filter(({ path }) => !offer.skillFolders.some((folder) => isWithin(folder, path)))
    .map((entry) => ({ path: entry.path, reason: unsafeEntry(entry).message }))
  const skills: Array<PlacedDraft> = []
  const assets: Array<Referrer> = []
  const usable = <A>(path: string, read: Either.Either<A, Refused>) => {
    if (Either.isLeft(read)) unusable.push({ path, reason: read.left.message, unusable: true })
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
    const entries = listing.skillAt(folder)
    const own = entries.files.filter(isOwn)
    const fault = entriesFault(folder || reading.label, { ...entries, files: own })
    if (fault) {
      unusable.push({ path: folder, reason: fault.message, unusable: true })
      continue
    }
    const files = yield* load(own, folder)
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
    parse: (bytes: Uint8Array, path: string) => Either.Either<ReadonlyArray<A>, JsonRefusal>,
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
  if (skills.length + presets.length + sites.length === 0 && !whole) {
    return yield* invalidPlugin(
      [`Plugin ${id} has nothing usable.`, ...unusable.map(({ reason }) => reason)].join("\n"),
    )
  }

  const referrers = [...assets, ...dataFiles.map((file) => ({ file }))]
  const taken = new Set(referrers.map(({ file }) => file.path))
  const referenced = whole
    ? yield* load(
        listing.filesUnder(root).filter(({ path }) => !taken.has(relativeTo(root, path))),
        root,
      )
    : yield* referencedFiles(listing, root, referrers, load)
  // A marketplace entry's own wiring is in none of the plugin's files.
  const { manifest } = readWiring(referenced)
  const leftOut = wiringOf(listing, offer).flatMap((one) => {
    const [, field] = one.path.split("plugin.json#")
    if (!whole) return [offer.shared ? one : { ...one, remedies: [retryWith("take it whole", { whole: true })] }]
    return field && !(field in manifest)
      ? [{ ...one, reason: "Only the plugin's own manifest and files wire it in." }]
      : []
  })
  const seen = new Set([
    ...offer.commands.map(({ path }) => relativeTo(root, path)),
    ...referenced.map(({ path }) => path),
  ])
  const notices = listing
    .filesUnder(root)
    .filter(({ path, size }) => size <= maxJsonBytes && mayGiveLicense(relativeTo(root, path)))
  const license = licenseOf(yield* loaderFor(`Plugin ${id}`, collectionLimits)(notices, root))
  const changed = described.name !== undefined && described.name !== id
  return {
    id,
    name: (described.displayName ?? described.name ?? id).slice(0, 200),
    version: described.version,
    description: described.description,
    license: license?.name.slice(0, 128),
    format: "ecosystem",
    ...(whole && { whole }),
    skills,
    presets,
    sites,
    files: [...dataFiles, ...referenced],
    skipped: [...offer.skipped, ...unusable, ...misplacedCommands(listing, offer, seen), ...leftOut],
    warnings: [
      ...(changed ? [{ code: "name-changed", message: `The plugin "${described.name}" gets the id ${id}.` }] : []),
      ...fileWarnings(root, referenced),
    ],
  } satisfies PluginDraft
})
