import * as Option from "effect/Option"
import { diff3Merge } from "node-diff3"
import { sameText, strictText, usesCrlf, withoutCrlf } from "./line-endings.js"
import type { LoadedFile } from "./tree/tree.js"

export type Side = "mine" | "theirs"

/** A place that both sides changed, each in its own way. */
export interface Conflict {
  readonly path: string
  readonly line?: number
  readonly mine: string
  readonly theirs: string
}

export interface Merged {
  readonly files: ReadonlyArray<LoadedFile>
  readonly conflicts: ReadonlyArray<Conflict>
}

type Version = LoadedFile | undefined

const encoder = new TextEncoder()
const same = (a: Version, b: Version) => (a && b ? sameText(a.bytes, b.bytes) : a === b)
const linesOf = (bytes: Uint8Array) => Option.map(strictText(withoutCrlf(bytes)), (text) => text.split("\n"))

const mergeText = (base: Version, mine: LoadedFile, theirs: LoadedFile, prefer: Side) =>
  Option.map(
    Option.all([linesOf(mine.bytes), base ? linesOf(base.bytes) : Option.some([]), linesOf(theirs.bytes)]),
    ([a, o, b]) => {
      const regions = diff3Merge(a, o, b)
      const lines = regions.flatMap(({ ok, conflict }) => ok ?? (prefer === "mine" ? conflict.a : conflict.b))
      const conflicts = regions.flatMap(({ conflict }) =>
        conflict
          ? [{ path: mine.path, line: conflict.aIndex + 1, mine: conflict.a.join("\n"), theirs: conflict.b.join("\n") }]
          : [],
      )
      return {
        files: [{ ...mine, bytes: encoder.encode(lines.join(usesCrlf(mine.bytes) ? "\r\n" : "\n")) }],
        conflicts,
      }
    },
  )

const mergeFile = (path: string, base: Version, mine: Version, theirs: Version, prefer: Side): Merged => {
  const take = (file: Version) => ({ files: file ? [file] : [], conflicts: [] })
  if (same(mine, base) || same(mine, theirs)) return take(theirs)
  if (same(theirs, base)) return take(mine)
  const text = mine && theirs ? mergeText(base, mine, theirs, prefer) : Option.none()
  const fate = (file: Version) => (file ? "(changed)" : "(removed)")
  return Option.getOrElse(text, () => ({
    ...take(prefer === "mine" ? mine : theirs),
    conflicts: [{ path, mine: fate(mine), theirs: fate(theirs) }],
  }))
}

/** Merges folders three ways. Line endings are no edit. Where there is a conflict, the files hold `prefer`'s side. */
export const mergeFiles = (
  sides: Readonly<Record<Side | "base", ReadonlyArray<LoadedFile>>>,
  prefer: Side = "mine",
): Merged => {
  const index = (files: ReadonlyArray<LoadedFile>) => new Map(files.map((file) => [file.path, file]))
  const [base, mine, theirs] = [index(sides.base), index(sides.mine), index(sides.theirs)]
  const merged = [...new Set([...mine.keys(), ...theirs.keys()])].sort().map((path): Merged => {
    const [o, a, b] = [base.get(path), mine.get(path), theirs.get(path)]
    const { files, conflicts } = mergeFile(path, o, a, b, prefer)
    const executable = (b?.executable === o?.executable ? (a ?? b) : (b ?? a))?.executable ?? false
    return { files: files.map((file) => ({ ...file, executable })), conflicts }
  })
  return { files: merged.flatMap(({ files }) => files), conflicts: merged.flatMap(({ conflicts }) => conflicts) }
}

const lineKeys = (files: ReadonlyArray<LoadedFile>) =>
  new Set(
    files.flatMap(({ path, bytes }) =>
      Option.getOrElse(linesOf(bytes), () => [`${bytes.length}`]).map((line) => `${path}\0${line}`),
    ),
  )

/** Of the versions that a copy may have been edited from, the first that it differs least from. */
export const nearest = (versions: ReadonlyArray<ReadonlyArray<LoadedFile>>, copy: ReadonlyArray<LoadedFile>) => {
  const own = lineKeys(copy)
  const distances = versions.map(lineKeys).map((lines) => {
    const shared = [...lines].filter((line) => own.has(line)).length
    return lines.size + own.size - 2 * shared
  })
  return versions[distances.indexOf(Math.min(...distances))] ?? []
}
