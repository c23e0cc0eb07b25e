// Puts a dev copy at a place, and takes it away. A kill after any step leaves a state from which `giveBack` works.
import { createHash } from "node:crypto"
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { isTemporary } from "../../core/delivery/plan/compare.js"
import type { LoadedFile } from "../../core/files/tree/tree.js"
import { unlessAbsent } from "../agent-folders/attempt.js"
import { look } from "../agent-folders/look.js"
import { removeIfEmpty, rewrite, sweep } from "../agent-folders/rewrite.js"
import { asideOf, isTakenByDev, isThere } from "../agent-folders/set-aside.js"

/** A dev copy that someone else changed, and where it was saved before it was replaced or removed. */
export interface Kept {
  readonly place: string
  readonly keptIn: string
}

export interface Ownership {
  /** The stamps of every file that the session has written. */
  readonly written: ReadonlySet<string>
  /** The folder for copies that hold anything else. */
  readonly keepIn: string
}

export const stampOf = ({ path, bytes }: Pick<LoadedFile, "path" | "bytes">): string =>
  createHash("sha256").update(`${path}\0`).update(bytes).digest("base64")

const holdsOnly = (written: ReadonlySet<string>, root: string, folder = ""): boolean =>
  readdirSync(join(root, folder), { withFileTypes: true }).every((entry) => {
    const path = folder + entry.name
    if (entry.isDirectory()) return isTemporary(`${path}/`) || holdsOnly(written, root, `${path}/`)
    return (
      entry.name === ".DS_Store" ||
      (entry.isFile() && written.has(stampOf({ path, bytes: readFileSync(join(root, path)) })))
    )
  })

const isOwn = (path: string, { written }: Ownership) => look(path).kind === "folder" && holdsOnly(written, path)

/** The copy is moved away before it is examined, so that nothing can be saved into it unseen. */
const removeCopy = (place: string, ownership: Ownership): ReadonlyArray<Kept> => {
  const { leaving } = asideOf(place)
  const discard = () => {
    if (!isThere(leaving)) return []
    const kept: Array<Kept> = []
    if (!isOwn(leaving, ownership)) {
      mkdirSync(ownership.keepIn, { recursive: true })
      const keptIn = join(
        mkdtempSync(join(ownership.keepIn, `${new Date().toISOString().slice(0, 10)}-`)),
        basename(place),
      )
      cpSync(leaving, keptIn, { recursive: true, verbatimSymlinks: true })
      kept.push({ place, keptIn })
    }
    rmSync(leaving, { recursive: true })
    return kept
  }
  const interrupted = discard()
  if (isThere(place)) renameSync(place, leaving)
  return [...interrupted, ...discard()]
}

export const take = (place: string): void => {
  const { folder, original, mark } = asideOf(place)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, ".gitignore"), "*\n")
  if (isThere(place)) renameSync(place, original)
  writeFileSync(mark, "")
}

/** Brings a place that is taken to these files, touching only those that differ. */
export const writeCopy = (place: string, files: ReadonlyArray<LoadedFile>, ownership: Ownership) => {
  const kept = isThere(place) && !isOwn(place, ownership) ? removeCopy(place, ownership) : []
  const found = look(place)
  const present = (found.kind === "folder" ? found.files : [])
    .map(({ path, executable }) => ({ path, executable, bytes: readFileSync(join(place, path)) }))
    .filter((file) => ownership.written.has(stampOf(file)))
  const [before, wanted] = [new Map(present.map((file) => [file.path, file])), new Set(files.map(({ path }) => path))]
  const put = files.filter(({ path, bytes, executable }) => {
    const old = before.get(path)
    return !old?.bytes.equals(bytes) || old.executable !== executable
  })
  const remove = [...before.keys()].filter((path) => !wanted.has(path))
  if (put.length + remove.length > 0) rewrite(place, { found: found.kind, remove, put }, { files: present })
  return kept
}

/** `existing` is the nearest folder above the place that was there before the session. */
export const giveBack = (place: string, existing: string, ownership: Ownership): ReadonlyArray<Kept> => {
  const { folder, original, mark } = asideOf(place)
  const kept = isTakenByDev(place) ? removeCopy(place, ownership) : []
  sweep(dirname(place))
  rmSync(mark, { force: true })
  if (isThere(original)) {
    mkdirSync(dirname(place), { recursive: true })
    renameSync(original, place)
  }
  if (unlessAbsent(() => readdirSync(folder))?.every((name) => name === ".gitignore"))
    rmSync(folder, { recursive: true })
  for (let made = dirname(place); made.length > existing.length; made = dirname(made)) removeIfEmpty(made)
  return kept
}
