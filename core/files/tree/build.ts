import * as Effect from "effect/Effect"
import { Failed, Refused, reasonOf } from "../../kernel/errors.js"
import { type Entry, quoted } from "../archive/entry.js"
import { withoutArchiveExtension } from "../archive/format.js"
import { type Limits, maxEntries, skillLimits, tooManyBytes, tooManyFiles } from "./limits.js"
import { arrange, type Folder, linkResolver } from "./nodes.js"
import { byPath, isIgnored, lastPart, normalisePath, pathProblem } from "./path.js"
import { type Tree, type TreeFile, unsafeReasons } from "./tree.js"

/** Normalises and checks every path, then drops the entries that are never part of a source. */
const checkPaths = (name: string, entries: ReadonlyArray<Entry>, isArchive: boolean): ReadonlyArray<Entry> =>
  entries.flatMap((entry) => {
    const path = normalisePath(entry.path)
    if (path === "" && entry.kind === "folder") return []
    // At the start of an archive's path, "c:x" is a path on a drive. Elsewhere it is a file's name.
    const problem = isArchive && /^[a-z]:/i.test(path) ? "names a drive" : pathProblem(path)
    if (!problem) return path.split("/").some(isIgnored) ? [] : [{ ...entry, path }]
    const message = `${name} is unsafe: ${quoted(entry.path)} ${problem}. Pack it again without that entry.`
    throw new Refused({ code: "unsafe-path", message })
  })

/** The one folder that holds all the files, if there is one. A manifest's folder, such as `.claude-plugin`, is content. */
const topFolder = (entries: ReadonlyArray<Entry>): string | undefined => {
  const files = entries.filter((entry) => entry.kind !== "folder")
  const top = files[0]?.path.split("/")[0]
  const holdsAll = files.every((entry) => entry.path.startsWith(`${top}/`))
  return holdsAll && !/^\..+-plugin$/.test(top ?? "") ? top : undefined
}

/** Checks the paths of verified entries, strips an archive's single top folder, and reads links as their targets. */
export const buildTree = (
  name: string,
  listed: ReadonlyArray<Entry>,
  limits: Limits,
  { stripTop = true } = {},
): Tree => {
  const entries = checkPaths(name, listed, stripTop)
  const top = stripTop ? topFolder(entries) : undefined
  let folders = 0
  const archiveRoot = arrange(entries, () => {
    if (++folders > maxEntries(limits)) throw tooManyFiles(name, limits.files)
  })
  const stripped = top === undefined ? undefined : archiveRoot.children.get(top)
  const source = stripped?.kind === "folder" ? stripped : archiveRoot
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
      // Decoding leaves U+FFFD where a name was not UTF-8.
      const problem = part.includes("\ufffd") ? "has a name that is not UTF-8" : pathProblem(path)
      const node = problem ?? resolve(child, folder)
      if (typeof node === "string") unsafe.push({ path, reason: node })
      else if (node.kind === "file") files.push({ ...fileOf(path, node), ...(linked && { linked }) })
      else if (node.kind !== "folder") unsafe.push({ path, reason: unsafeReasons[node.kind] })
      else if (entered.has(node)) unsafe.push({ path, reason: unsafeReasons.loop })
      else enter(node, `${path}/`, linked)
    }
    entered.delete(folder)
  }
  enter(source, "", false)

  // A folder that is linked for each agent counts once.
  if (files.filter(({ linked }) => !linked).length > limits.files) throw tooManyFiles(name, limits.files)
  if (files.reduce((sum, { size }) => sum + size, 0) > limits.unpackedBytes)
    throw tooManyBytes(name, limits.unpackedBytes)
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
    size > skillLimits.unpackedBytes
      ? Effect.fail(tooManyBytes(path, skillLimits.unpackedBytes))
      : Effect.try({ try: read, catch: (cause) => unreadable(path, cause) }),
})
