import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { PlacedDraft, PluginDraft } from "../../catalog/plugin/read/draft.js"
import { invalidPlugin } from "../../catalog/plugin/read/json-file.js"
import { type DeclaredManifest, declaredManifestPath } from "../../catalog/plugin/read/manifest.js"
import { claimPresetIds, type PresetData, readPresets } from "../../catalog/plugin/read/preset-file.js"
import { readSites, type SiteData } from "../../catalog/plugin/read/sites-file.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { packageLimits, tooManyBytes } from "../../files/tree/limits.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import { type LoadedFile, type TreeFile, unsafeIn } from "../../files/tree/tree.js"
import { Refused } from "../../kernel/errors.js"
import { join, nearest, relativeTo, resolve } from "../discover/listing.js"
import type { DeclaredOffer } from "../discover/offer.js"
import { fileWarnings, somePaths } from "./file-warnings.js"
import { loaderFor } from "./load.js"
import { draftOfFile, draftOfFolder } from "./read-skill.js"
import type { Reading } from "./reading.js"

type Kinds = ReadonlyMap<string, DeclaredManifest["assets"][number]["kind"]>

const refuseAny = (id: string, paths: ReadonlyArray<string>, fault: string, advice: string) => {
  if (paths.length === 0) return Either.void
  return Either.left(invalidPlugin(`Plugin ${id} ${fault}: ${somePaths(paths)}. ${advice}`))
}

const kindsOf = ({ id, assets }: DeclaredManifest): Either.Either<Kinds, Refused<"invalid-plugin" | "unsafe-path">> => {
  const kinds = new Map<string, DeclaredManifest["assets"][number]["kind"]>()
  for (const asset of assets) {
    const path = /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(asset.path) ? undefined : resolve("", asset.path)?.normalize()
    if (path === undefined) {
      const message = `Plugin ${id} declares ${asset.path}. An asset's path stays inside the plugin, without "..".`
      return Either.left(new Refused({ code: "unsafe-path", message }))
    }
    if (kinds.has(path)) return Either.left(invalidPlugin(`Plugin ${id} declares ${path} twice. Declare it once.`))
    kinds.set(path, asset.kind)
  }
  return Either.right(kinds)
}

const checkFiles = (id: string, kinds: Kinds, files: ReadonlyArray<TreeFile>) =>
  Either.gen(function* () {
    const pathsOf = (test: (file: TreeFile) => boolean | undefined) => files.filter(test).map(({ path }) => path)
    const present = new Set(files.map(({ path }) => path.normalize()))
    const undeclared = pathsOf(({ path }) => !kinds.has(path.normalize()) && path !== declaredManifestPath)
    const missing = [...kinds.keys()].filter((path) => !present.has(path))
    yield* refuseAny(
      id,
      pathsOf((file) => file.linked),
      "holds a symlink",
      "A declared plugin holds plain files only.",
    )
    yield* refuseAny(
      id,
      missing,
      "declares a file that is missing",
      `Add it, or take it out of ${declaredManifestPath}.`,
    )
    yield* refuseAny(
      id,
      undeclared,
      "holds a file that it does not declare",
      `Remove it, or declare it in ${declaredManifestPath}.`,
    )
  })

const checkData = (id: string, files: ReadonlyArray<LoadedFile>) => {
  const pathsOf = (test: (file: LoadedFile) => boolean) => files.filter(test).map(({ path }) => path)
  const scripts = pathsOf((file) => isScript({ ...file, executable: false }))
  return Either.all([
    refuseAny(id, scripts, "holds a script", "A declared plugin is data only, even with consent to scripts."),
    refuseAny(
      id,
      pathsOf((file) => file.executable),
      "holds a file with an execute bit",
      "Clear it with chmod -x.",
    ),
  ])
}

const assetsOf = (reading: Reading, root: string, kinds: Kinds, files: ReadonlyArray<LoadedFile>) =>
  Either.gen(function* () {
    const kindOf = ({ path }: LoadedFile) => kinds.get(path.normalize())
    const entries = files.filter((file) => kindOf(file) === "skill" && isEntry(lastPart(file.path)))
    const folders = new Map(entries.map(({ path }): [string, Array<LoadedFile>] => [parentOf(path), []]))
    const singles: Array<PlacedDraft> = []
    const presets: Array<PresetData> = []
    const sites: Array<SiteData> = []
    const others: Array<LoadedFile> = []
    const ids = new Set<string>()

    for (const file of files) {
      const [kind, where] = [kindOf(file), join(root, file.path)]
      const home = file.path === declaredManifestPath ? undefined : nearest(folders, parentOf(file.path))
      if (kind === "preset")
        for (const preset of yield* claimPresetIds(ids, yield* readPresets(file.bytes, where), where))
          presets.push(preset)
      if (kind === "site-instruction") for (const site of yield* readSites(file.bytes, where)) sites.push(site)
      if (kind === "skill" && !isEntry(lastPart(file.path))) {
        singles.push({ path: file.path, oneFile: true, draft: yield* draftOfFile(reading, where, file, "skill") })
      } else if (home === undefined) others.push(file)
      else folders.get(home)?.push({ ...file, path: relativeTo(home, file.path) })
    }
    const skills = yield* Either.all(
      Array.from(folders, ([path, own]) =>
        Either.map(draftOfFolder(reading, join(root, path), own), (draft) => ({ path, draft })),
      ),
    )
    return { skills: [...skills, ...singles], presets, sites, files: others }
  })

/** Holds a plugin to every rule of the declared format. Any fault refuses all of it. */
export const readDeclared = Effect.fnUntraced(function* (
  reading: Reading,
  { id, path: root, manifest }: DeclaredOffer,
) {
  if (root === "" && (reading.source.archiveBytes ?? 0) > packageLimits.archiveBytes) {
    return yield* tooManyBytes(`The archive of plugin ${id}`, packageLimits.archiveBytes)
  }
  const unsafe = unsafeIn({ files: reading.listing.filesUnder(root), unsafe: reading.listing.unsafeUnder(root) })
  if (unsafe) return yield* unsafe
  const kinds = yield* kindsOf(manifest)
  const found = reading.listing.filesUnder(root).map((file) => ({ ...file, path: relativeTo(root, file.path) }))
  yield* checkFiles(id, kinds, found)
  const files = yield* loaderFor(`Plugin ${id}`, packageLimits)(found, "")
  yield* checkData(id, files)
  const { name, version, description } = manifest
  const assets = yield* assetsOf(reading, root, kinds, files)
  return {
    id,
    name,
    version,
    description,
    format: "declared",
    ...assets,
    skipped: [],
    warnings: fileWarnings(root, assets.files),
  } satisfies PluginDraft
})
