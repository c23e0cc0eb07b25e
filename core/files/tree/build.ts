import * as Effect from "effect/Effect"
import { Failed, reasonOf } from "../../kernel/errors.js"
import type { Entry } from "../archive/entry.js"
import { withoutArchiveExtension } from "../archive/format.js"
import { checkPaths, isGarbled, topFolder } from "./layout.js"
import { type Limits, maxEntries, overLimits, tooManyBytes, tooManyFiles, unitLimits } from "./limits.js"
import { arrange, type Folder, linkResolver, subfolder } from "./nodes.js"
import { byPath, lastPart, normalisePath, pathProblem } from "./path.js"
import { type Tree, type TreeFile, unsafeReasons } from "./tree.js"

const garbled = "has a name that is not UTF-8"

/** Checks the paths of verified entries, strips a single top folder, and reads links as their targets. */
export const buildTree = (
  name: string,
  listed: ReadonlyArray<Entry>,
  limits: Limits,
  { stripTop = true } = {},
): Tree => {
  const entries = checkPaths(name, listed, limits)
  const top = stripTop ? topFolder(entries) : undefined
  const archiveRoot = arrange(entries)
  const source = top === undefined ? archiveRoot : subfolder(archiveRoot, top)
  const resolve = linkResolver(archiveRoot, source)

  const files: Array<TreeFile> = []
  const unsafe: Array<Tree["unsafe"][number]> = []
  const entered = new Set<Folder>()
  let visited = 0

  const enter = (folder: Folder, prefix: string, belowLink: boolean) => {
    entered.add(folder)
    for (const [part, child] of folder.children) {
      // Links to folders multiply entries, so they are counted as they are met.
      if (++visited > maxEntries(limits)) throw tooManyFiles(name, limits.files)
      const path = prefix + part
      const linked = belowLink || "target" in child
      const node = (isGarbled(part) ? garbled : pathProblem(path)) ?? resolve(child, folder)
      if (typeof node === "string") unsafe.push({ path, reason: node })
      else if (node.kind === "special") unsafe.push({ path, reason: unsafeReasons.special })
      else if (node.kind === "file") files.push({ ...fileOf(path, node), ...(linked && { linked }) })
      else if (entered.has(node)) unsafe.push({ path, reason: unsafeReasons.loop })
      else enter(node, `${path}/`, linked)
    }
    entered.delete(folder)
  }
  enter(source, "", false)

  const refusal = overLimits(name, files, limits)
  if (refusal) throw refusal
  return {
    name: top ?? withoutArchiveExtension(lastPart(normalisePath(name))),
    files: files.sort(byPath),
    unsafe: unsafe.sort(byPath),
  }
}

const unreadable = (path: string, cause: unknown) =>
  new Failed({ code: "file", message: `Could not unpack ${path}: ${reasonOf(cause)}` })

const fileOf = (path: string, { size, executable, read }: Extract<Entry, { readonly kind: "file" }>): TreeFile => ({
  path,
  size,
  executable,
  read:
    size > unitLimits.unpackedBytes
      ? Effect.fail(tooManyBytes(path, unitLimits.unpackedBytes))
      : Effect.try({ try: read, catch: (cause) => unreadable(path, cause) }),
})
