import * as Effect from "effect/Effect"
import { manifestPaths } from "../../catalog/plugin/read/manifest.js"
import { marketplacePaths } from "../../catalog/plugin/read/marketplace.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import { type Tree, type TreeFile, unsafeEntry } from "../../files/tree/tree.js"
import { inPathOrder, nearest } from "./listing.js"

/** What the names of a tree's files say about it, before any is read. */
export interface Layout {
  /** In path order. A SKILL.md below one of them is a file of that skill, unless that is the root. */
  readonly skillFolders: ReadonlyArray<string>
  /** By the folder they describe, most trusted first. */
  readonly manifests: ReadonlyMap<string, ReadonlyArray<TreeFile>>
  readonly marketplaces: ReadonlyMap<string, ReadonlyArray<TreeFile>>
  readonly runnableFolders: ReadonlyArray<string>
  readonly geminiManifests: ReadonlyArray<TreeFile>
}

const isToolFolder = (folder: string) => /(?:^|\/)(?:\.[^/]*-plugin|\.github\/plugin)$/.test(folder)

const byFolder = (files: ReadonlyArray<TreeFile>, places: ReadonlyArray<string>) => {
  const found = new Map<string, Array<TreeFile>>()
  for (const place of places) {
    for (const file of files) {
      if (!`/${file.path}`.endsWith(`/${place}`)) continue
      const folder = file.path.slice(0, -place.length - 1)
      if (!isToolFolder(folder)) found.set(folder, [...(found.get(folder) ?? []), file])
    }
  }
  return found
}

/** `isSubfolder` says that the tree is a part of a larger source. */
export const layoutOf = ({ files, unsafe }: Tree, isSubfolder = false): Layout => {
  // A SKILL.md that cannot be taken still marks a skill, which is then refused by name.
  const marked = new Set(
    [...files, ...unsafe].filter(({ path }) => isEntry(lastPart(path))).map(({ path }) => parentOf(path)),
  )
  // So does a manifest mark a plugin.
  const unreadable = unsafe.map((entry) => ({
    ...entry,
    size: 0,
    executable: false,
    read: Effect.fail(unsafeEntry(entry)),
  }))
  const json = [...files, ...unreadable].filter(({ path }) => path.endsWith(".json"))
  // A plugin is updated from its own folder, and must read there as it did in its collection.
  const rootHides = isSubfolder && byFolder(json, manifestPaths).has("")
  const hiding = new Set([...marked].filter((folder) => folder !== "" || rootHides))
  const isInsideSkill = (folder: string) => folder !== "" && nearest(hiding, parentOf(folder)) !== undefined
  const outsideSkills = (places: ReadonlyArray<string>) =>
    new Map([...byFolder(json, places)].filter(([folder]) => !isInsideSkill(folder)))
  return {
    skillFolders: [...marked].filter((folder) => !isInsideSkill(folder)).sort(inPathOrder),
    manifests: outsideSkills(manifestPaths),
    marketplaces: outsideSkills(marketplacePaths),
    runnableFolders: [...outsideSkills(["skills.manifest.json"]).keys()].filter((folder) => !marked.has(folder)),
    geminiManifests: [...outsideSkills(["gemini-extension.json"]).values()].flat(),
  }
}
