import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs"
import { basename, dirname, join } from "node:path"
import { isEntry } from "../../core/catalog/skill/read/entry.js"
import { PLUGINS } from "../../core/delivery/paths.js"
import { changedSince } from "../../core/delivery/plan/move.js"
import type { Displaced, Rewrite } from "../../core/delivery/port.js"
import { isIgnored, parentOf } from "../../core/files/tree/path.js"
import type { LoadedFile } from "../../core/files/tree/tree.js"
import { rename } from "../filesystem/rename.js"
import { codeOf, unlessAbsent } from "./attempt.js"
import { linkAt } from "./look.js"

/** Beside its destination, since a rename is atomic only within one file system. */
const STAGE = ".skillbook-partial"

export const sweep = (folder: string): void => unlessAbsent(() => rmSync(join(folder, STAGE), { recursive: true }))

const stage = (folder: string, files: ReadonlyArray<LoadedFile>) => {
  const staged = `${folder}/${STAGE}`
  if (mkdirSync(staged, { recursive: true }) === undefined) {
    sweep(folder)
    mkdirSync(staged)
  }
  const made = new Set([""])
  for (const { path, bytes, executable } of files) {
    if (made.size < made.add(parentOf(path)).size) mkdirSync(`${staged}/${parentOf(path)}`, { recursive: true })
    writeFileSync(`${staged}/${path}`, bytes, { flag: "wx", mode: executable ? 0o777 : 0o666 })
  }
  return staged
}

export const removeIfEmpty = (folder: string): void => {
  try {
    rmdirSync(folder)
  } catch (cause) {
    if (!["ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR"].includes(String(codeOf(cause)))) throw cause
  }
}

/** Removes the folders that hold no file at any depth. */
const prune = (folder: string) => {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory() && !isIgnored(entry.name)) prune(join(folder, entry.name))
  }
  removeIfEmpty(folder)
}

// An agent finds a skill by its SKILL.md, so that goes first and comes last.
const entryFirst = (a: string, b: string) => Number(isEntry(b)) - Number(isEntry(a))

/** Throws unless a path is a plain file with these bytes or, with none given, is not there. */
export const requireUnchanged = (path: string, expected: Uint8Array | undefined): void => {
  const stats = unlessAbsent(() => lstatSync(path))
  if (stats ? !(expected && stats.isFile() && readFileSync(path).equals(expected)) : expected) throw changedSince(path)
}

/** Each file is compared again just before it goes, as the user may have saved it since the plan was made. */
const amend = (place: string, staged: string | undefined, { remove, put }: Rewrite, { files }: Displaced) => {
  const expected = new Map(files.map(({ path, bytes }) => [path, bytes]))
  const check = (path: string) => requireUnchanged(join(place, path), expected.get(path))
  // Once for all of them first, so that an edit seldom leaves a folder half written.
  for (const path of expected.keys()) check(path)
  for (const path of remove.toSorted(entryFirst)) {
    check(path)
    unlinkSync(join(place, path))
  }
  prune(place)
  if (staged === undefined) return
  for (const { path } of put.toSorted((a, b) => entryFirst(b.path, a.path))) {
    mkdirSync(dirname(join(place, path)), { recursive: true })
    rename(join(staged, path), join(place, path), () => check(path))
  }
  sweep(dirname(place))
}

/** Every byte is written aside first, so that a full disk leaves the place as it was. */
export const rewrite = (place: string, steps: Rewrite, displaced: Displaced): void => {
  const folder = dirname(place)
  try {
    const staged = steps.put.length > 0 ? stage(folder, steps.put) : undefined
    if (steps.found === "link") {
      if (linkAt(place)?.target !== displaced.link) throw changedSince(place)
      unlinkSync(place)
    }
    if (steps.found === "folder") amend(place, staged, steps, displaced)
    // This fails if a file, or a folder with files, has appeared there.
    else if (staged) rename(staged, place)
    if (steps.link !== undefined) {
      mkdirSync(folder, { recursive: true })
      // A junction needs no privilege on Windows. Other systems make a relative symlink.
      symlinkSync(steps.link, place, "junction")
    }
    if (!staged) sweep(folder)
    if (!staged && basename(folder) === PLUGINS) removeIfEmpty(folder)
  } catch (cause) {
    sweep(folder)
    throw cause
  }
}
