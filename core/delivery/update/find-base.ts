import * as Effect from "effect/Effect"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { distanceFrom } from "../../files/merge.js"
import { isIgnored, lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { FileChange, History } from "../../source/history.js"
import { below } from "../paths.js"

/** A folder at one commit: its blobs, by their paths within it. */
interface Version {
  readonly folder: string
  readonly commit: string
  readonly blobs: ReadonlyMap<string, string>
}

/** Searches a source's history for the version that a copy was made from. */
export const baseFinder = ({ commits, read }: History) => {
  /** For each folder that ever held a skill, the folders that the skill was moved there from. */
  const earlierFolders = new Map<string, Set<string>>()
  for (const { path, renamedFrom } of commits.flatMap(({ changes }) => changes)) {
    if (!isEntry(lastPart(path))) continue
    const earlier = earlierFolders.get(parentOf(path)) ?? new Set()
    earlierFolders.set(parentOf(path), renamedFrom ? earlier.add(parentOf(renamedFrom)) : earlier)
  }

  const changesIn = new Map(
    Array.from(earlierFolders.keys(), (folder) => [folder, new Map<string, Array<FileChange>>()]),
  )
  for (const { id, changes } of commits) {
    for (const change of changes) {
      for (let folder = change.path; folder !== ""; ) {
        folder = parentOf(folder)
        const byCommit = changesIn.get(folder)
        if (byCommit && !byCommit.get(id)?.push(change)) byCommit.set(id, [change])
      }
    }
  }

  function* versionsOf(folder: string): Iterable<Version> {
    const blobs = new Map<string, string>()
    for (const [commit, changes] of changesIn.get(folder) ?? []) {
      for (const { path, blob } of changes) {
        const own = below(folder, path) ?? ""
        if (blob && !own.split("/").some(isIgnored)) blobs.set(own, blob)
        else blobs.delete(own)
      }
      if ([...blobs.keys()].some(isEntry)) yield { folder, commit, blobs: new Map(blobs) }
    }
  }

  /**
   * Looks in `folder`, where the skill is now, in those that it was moved from, and in any that had its name.
   * Of equally near versions it takes the oldest, so that a doubtful line is a conflict and not a lost update.
   */
  return Effect.fnUntraced(function* (
    name: string,
    folder: string | undefined,
    root: string,
    copy: ReadonlyArray<LoadedFile>,
  ) {
    const folders = new Set(folder === undefined ? [] : [folder])
    for (const one of folders) for (const earlier of earlierFolders.get(one) ?? []) folders.add(earlier)
    for (const one of earlierFolders.keys())
      if (lastPart(one) === name && below(root, one) !== undefined) folders.add(one)
    const versions = [...folders].flatMap((one) => [...versionsOf(one)])

    // Each blob is compared once, however many versions share it. A file that the copy lacks need not be read.
    const rulers = new Map(copy.map((file) => [file.path, distanceFrom([file])]))
    const bytes = yield* read(versions.flatMap(({ blobs }) => copy.flatMap(({ path }) => blobs.get(path) ?? [])))
    const measured = new Map<string, number>()
    const distanceAt = (path: string, blob: string | undefined) => {
      const [key, content] = [`${blob} ${path}`, bytes.get(blob ?? "")]
      const files = content ? [{ path, executable: false, bytes: content }] : []
      const distance = measured.get(key) ?? rulers.get(path)?.(files) ?? 1
      measured.set(key, distance)
      return distance
    }
    let best: { readonly version: Version; readonly distance: number } | undefined
    for (const version of versions) {
      const paths = new Set([...rulers.keys(), ...version.blobs.keys()])
      const distance = [...paths].reduce((sum, path) => sum + distanceAt(path, version.blobs.get(path)), 0)
      if (!best || distance < best.distance) best = { version, distance }
    }
    if (!best) return undefined

    const { blobs, ...where } = best.version
    const contents = yield* read([...blobs.values()])
    const files = [...blobs].flatMap(([path, blob]): ReadonlyArray<LoadedFile> => {
      const content = contents.get(blob)
      return content ? [{ path, executable: false, bytes: content }] : []
    })
    return { ...where, files }
  })
}
