import * as Effect from "effect/Effect"
import { isRecord } from "effect/Predicate"
import { checkJson, invalidPlugin, parseJson } from "../catalog/plugin/read/json-file.js"
import {
  DeclaredManifest,
  declaredManifestPath,
  type Manifest,
  manifestPaths,
  pluginIdFrom,
  readManifest,
} from "../catalog/plugin/read/manifest.js"
import { isWiring } from "../catalog/plugin/wiring.js"
import { isEntry } from "../catalog/skill/read/entry.js"
import { writeZip } from "../files/archive/write.js"
import { packageLimits, tooManyBytes } from "../files/tree/limits.js"
import { lastPart, parentOf } from "../files/tree/path.js"
import type { LoadedFile, Tree, TreeFile } from "../files/tree/tree.js"
import { bytesOf } from "../kernel/text.js"
import { layoutOf } from "./discover/layout.js"
import { type Listing, listingOf } from "./discover/listing.js"
import { loaderFor, loadJson } from "./read/load.js"
import { readDeclared } from "./read/read-declared.js"
import { readingOf } from "./read/reading.js"

export interface Identity {
  readonly id?: string | undefined
  readonly name?: string | undefined
  readonly version?: string | undefined
}

const kindOf = (skills: ReadonlySet<string>, path: string) => {
  if (isEntry(lastPart(path)) && skills.has(parentOf(path))) return "skill"
  if (/^presets\/[^/]+\.json$/i.test(path)) return "preset"
  return /^sites\/[^/]+\.json$/i.test(path) ? "site-instruction" : "other"
}

const manifestOf = (listing: Listing) => {
  const [file] = manifestPaths.flatMap((path) => listing.file(path) ?? [])
  return file ? Effect.flatten(loadJson(file, readManifest)) : Effect.succeed(undefined)
}

const idOf = (tree: Tree, written: Manifest | undefined) =>
  written?.format === "declared" ? written.id : pluginIdFrom(written?.name ?? tree.name).toLowerCase()

export const packedId = (tree: Tree, { id }: Identity) =>
  Effect.map(manifestOf(listingOf(tree)), (written) => id ?? idOf(tree, written))

/** The fields of the folder's own manifest that a packed one would not have, if it took that file's place. */
export const fieldsLost = Effect.fnUntraced(function* (tree: Tree) {
  const file = tree.files.find(({ path }) => path === declaredManifestPath)
  const written = file && (yield* Effect.flatten(loadJson(file, parseJson)))
  return isRecord(written) ? Object.keys(written).filter((key) => !Object.hasOwn(DeclaredManifest.fields, key)) : []
})

/** Declares every file. A kind that the folder's own manifest gives is kept, and so is a declared file that is missing. */
const declare = (
  tree: Tree,
  files: ReadonlyArray<TreeFile>,
  written: Manifest | undefined,
  { id, name, version }: Identity,
) => {
  const skills = new Set(layoutOf(tree).skillFolders)
  const own = written?.format === "declared" ? written : undefined
  const declared = new Set(own?.assets.map(({ path }) => path.replaceAll("\\", "/").replace(/^\.\//, "")))
  const found = files
    .filter(({ path }) => !declared.has(path))
    .map(({ path }) => ({ path, kind: kindOf(skills, path) }))
  const title = written?.format === "ecosystem" ? (written.displayName ?? written.name) : written?.name
  const chosen = id ?? idOf(tree, written)
  return checkJson(
    DeclaredManifest,
    {
      id: chosen,
      name: name ?? title ?? chosen,
      version: version ?? written?.version ?? "0.1.0",
      description: written?.description,
      assets: [...(own?.assets ?? []), ...found],
    },
    "The manifest of the packed plugin",
  )
}

/** Makes a declared plugin of a folder, and reads it back under the rules that `add` will hold it to. */
export const pack = Effect.fn("pack")(function* (tree: Tree, identity: Identity) {
  const written = yield* manifestOf(listingOf(tree))
  const declaredPaths = new Set(written?.format === "declared" ? written.assets.map(({ path }) => path) : [])
  const others = tree.files.filter(({ path }) => path !== declaredManifestPath)
  const isLeftOut = ({ path }: TreeFile) => !declaredPaths.has(path) && (isWiring(path) || manifestPaths.includes(path))
  const files = others.filter((file) => !isLeftOut(file))
  const manifest = yield* declare(tree, files, written, identity)
  if (manifest.assets.every(({ kind }) => kind === "other")) {
    return yield* invalidPlugin(`${tree.name} has nothing to pack: no SKILL.md, presets/*.json or sites/*.json.`)
  }

  const listing = listingOf({ ...tree, files })
  const reading = readingOf({ tree, origin: { kind: "path", location: tree.name }, lone: false, warnings: [] }, listing)
  const draft = yield* readDeclared(reading, { kind: "declared", id: manifest.id, aliases: [], path: "", manifest })
  const text = bytesOf(`${JSON.stringify(manifest, null, 2)}\n`)
  const manifestFile: LoadedFile = { path: declaredManifestPath, executable: false, bytes: text }
  const load = loaderFor(`Plugin ${manifest.id}`, packageLimits)
  const packed = yield* load([...files, { ...manifestFile, size: text.length, read: Effect.succeed(text) }], "")
  const bytes = writeZip(packed.map((file) => ({ ...file, path: `${manifest.id}/${file.path}` })))
  if (bytes.length > packageLimits.archiveBytes)
    return yield* tooManyBytes(`The archive of plugin ${manifest.id}`, packageLimits.archiveBytes)

  const added = written?.format === "declared" ? manifest.assets.slice(written.assets.length) : []
  const newlyDeclared = added.map(({ path }) => ({
    code: "newly-declared",
    message: `${path} was not in the manifest, and is packed too.`,
  }))
  const commands = files.some(({ path }) => /^commands\/[^/]+\.md$/i.test(path))
    ? [
        {
          code: "commands-as-data",
          message:
            "A declared plugin has no commands, so commands/ is packed as plain files. Make each a skill to keep it.",
        },
      ]
    : []
  return {
    manifest,
    manifestFile,
    bytes,
    skipped: others.filter(isLeftOut).map(({ path }) => ({
      path,
      reason: "It wires a plugin into another tool, and a declared plugin is data only.",
    })),
    warnings: [...draft.skills.flatMap((skill) => skill.draft.warnings), ...commands, ...newlyDeclared],
  }
})
