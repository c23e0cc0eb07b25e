import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs"
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import { collectionLimits, type Limits, maxEntries, skillLimits, tooManyFiles } from "../../core/files/tree/limits.js"
import { byPath, isIgnored, pathProblem } from "../../core/files/tree/path.js"
import type { ReadCode } from "../../core/files/tree/tree.js"
import { type Tree, type TreeFile, unsafeReasons } from "../../core/files/tree/tree.js"
import { type Failed, Refused, reasonOf } from "../../core/kernel/errors.js"
import { entriesBeneathDev } from "../agent-folders/set-aside.js"
import { readListedFile, unreadable } from "./read-file.js"

export interface FolderOptions {
  /** Lists only this file or folder. Paths stay relative to the root, and symlinks may still reach all of it. */
  readonly only?: string | undefined
  readonly limits?: Limits
}

// Synchronous calls, as a trip through the thread pool costs several times what a cached `lstat` does.
const listFolder = (folder: string, { only, limits = collectionLimits }: FolderOptions): Tree => {
  const root = realpathSync.native(folder)
  const wanted = only ? only.split("/") : []
  const files: Array<TreeFile> = []
  const unsafe: Array<Tree["unsafe"][number]> = []
  const entered = new Set<string>()
  let entries = 0
  let unlinkedFiles = 0

  /** Each of these gives the reason why the entry cannot be taken, if there is one. */
  const follow = (link: string, path: string, depth: number): string | undefined => {
    const exists = existsSync(link)
    const target = exists ? realpathSync.native(link) : resolve(dirname(link), readlinkSync(link))
    const fromRoot = relative(root, target)
    const parts = fromRoot.split(sep)
    if (parts[0] === ".." || isAbsolute(fromRoot) || parts.includes(".git")) return unsafeReasons.outside
    return exists ? visit(target, path, depth, true) : unsafeReasons.dangling
  }

  const visit = (real: string, path: string, depth: number, linked: boolean): string | undefined => {
    const stats = lstatSync(real)
    if (stats.isSymbolicLink()) return follow(real, path, depth)
    if (stats.isDirectory()) return enter(real, path, depth, linked)
    if (!stats.isFile()) return unsafeReasons.special
    if (!linked) unlinkedFiles++
    const read = readListedFile(real, stats.size, skillLimits.unpackedBytes)
    files.push({ path, size: stats.size, executable: (stats.mode & 0o111) !== 0, read, ...(linked && { linked }) })
    return undefined
  }

  const enter = (real: string, path: string, depth: number, linked: boolean): string | undefined => {
    if (entered.has(real)) return unsafeReasons.loop
    const children = entriesBeneathDev(real)
    entered.add(real)
    for (const [name, at] of children) {
      if (depth < wanted.length ? name !== wanted[depth] : isIgnored(name)) continue
      const child = path ? `${path}/${name}` : name
      try {
        const reason = pathProblem(child) ?? visit(at, child, depth + 1, linked)
        if (reason) unsafe.push({ path: child, reason })
      } catch (cause) {
        if (cause instanceof Refused) throw cause
        unsafe.push({ path: child, reason: `cannot be read (${reasonOf(cause)})` })
      }
      if (unlinkedFiles > limits.files || ++entries > maxEntries(limits)) throw tooManyFiles(folder, limits.files)
    }
    entered.delete(real)
    return undefined
  }

  enter(root, "", 0, false)
  return { name: basename(resolve(folder)), files: files.sort(byPath), unsafe: unsafe.sort(byPath) }
}

/** Lists a folder. No file is opened until it is read. */
export const readFolder = (
  folder: string,
  options: FolderOptions = {},
): Effect.Effect<Tree, Refused<ReadCode> | Failed> =>
  Effect.try({ try: () => listFolder(folder, options), catch: (cause) => unreadable(folder, cause) })
