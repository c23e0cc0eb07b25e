import { Refused } from "../../kernel/errors.js"
import { type Entry, quoted } from "../archive/entry.js"
import { type Limits, maxEntries, tooManyFiles } from "./limits.js"
import { foldPath, isIgnored, normalisePath, parentOf, pathProblem } from "./path.js"

const refuse = (name: string, fault: string) =>
  new Refused({ code: "unsafe-path", message: `${name} is unsafe: ${fault}. Pack it again without that entry.` })

/** Decoding leaves this character where a name was not UTF-8. */
export const isGarbled = (path: string): boolean => path.includes("\ufffd")

const refuseCollisions = (name: string, entries: ReadonlyArray<Entry>, limits: Limits) => {
  const taken = new Map<string, { readonly path: string; readonly folder: boolean }>()
  for (const entry of entries) {
    let folder = entry.kind === "folder"
    for (let key = foldPath(entry.path); key !== ""; key = parentOf(key), folder = true) {
      const other = taken.get(key)
      if (other?.folder && folder) break
      if (other) throw refuse(name, `${quoted(entry.path)} and ${quoted(other.path)} claim the same path`)
      taken.set(key, { path: entry.path, folder })
    }
    if (taken.size > maxEntries(limits)) throw tooManyFiles(name, limits.files)
  }
}

/** Normalises and checks every path, then drops the entries that are never part of a source. */
export const checkPaths = (name: string, entries: ReadonlyArray<Entry>, limits: Limits): ReadonlyArray<Entry> => {
  const checked = entries.flatMap((entry) => {
    const path = normalisePath(entry.path)
    if (path === "" && entry.kind === "folder") return []
    const problem = pathProblem(path)
    if (problem) throw refuse(name, `${quoted(entry.path)} ${problem}`)
    return path.split("/").some(isIgnored) ? [] : [{ ...entry, path }]
  })
  const legible = checked.filter(({ path }) => !isGarbled(path))
  refuseCollisions(name, legible, limits)
  return checked
}

/** The one folder that holds all the files, if there is one. */
export const topFolder = (entries: ReadonlyArray<Entry>): string | undefined => {
  const files = entries.filter((entry) => entry.kind !== "folder")
  const top = files[0]?.path.split("/")[0]
  return files.every((entry) => entry.path.startsWith(`${top}/`)) ? top : undefined
}
