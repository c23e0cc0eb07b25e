import * as Option from "effect/Option"
import { diff3Merge, diffComm } from "node-diff3"
import { bytesOf, count } from "../kernel/text.js"
import { sameText, strictText, usesCrlf, withoutCrlf } from "./line-endings.js"
import type { LoadedFile } from "./tree/tree.js"

export type Side = "mine" | "theirs"

export type Place = Readonly<Record<Side | "base", string>>

/** What one conflicting place is to hold. Undefined leaves it unsettled. */
export type Choose = (place: Place) => Side | { readonly text: string } | undefined

/** How conflicts are settled: one side wins, each `marked` text is replaced by what it was edited to, or place by place. */
export type Resolution = Side | ReadonlyMap<string, string> | Choose

/** A place that both sides changed, each in its own way. */
export interface Conflict extends Place {
  readonly path: string
  readonly line?: number
  /** The whole file with git's conflict markers. A binary file has none. */
  readonly marked?: string
}

export interface Merged {
  readonly files: ReadonlyArray<LoadedFile>
  /** Those that are not settled. There, the files hold my side. */
  readonly conflicts: ReadonlyArray<Conflict>
}

type Version = LoadedFile | undefined
type Lines = ReadonlyArray<string>

const same = (a: Version, b: Version) => (a && b ? sameText(a.bytes, b.bytes) : a === b)
const linesOf = (file: Version): Option.Option<Array<string>> =>
  file ? Option.map(strictText(withoutCrlf(file.bytes)), (text) => text.split("\n")) : Option.some([])

const withMarkers = ({ a, o, b }: Readonly<Record<"a" | "o" | "b", Lines>>) =>
  ["<<<<<<< mine", a, "||||||| base", o, "=======", b, ">>>>>>> theirs"].flat()

export const hasMarkers = (text: string): boolean => /^(?:<{7} mine|\|{7} base|>{7} theirs)\s*$/m.test(text)

/** For files that both sides changed. One that a side removed conflicts as a whole. */
const mergeChanged = (path: string, base: Version, mine: Version, theirs: Version, resolution?: Resolution): Merged => {
  const choose: Choose =
    typeof resolution === "function" ? resolution : () => (typeof resolution === "string" ? resolution : undefined)
  const withText = (text: string) => [
    { path, executable: false, bytes: bytesOf(mine && usesCrlf(mine.bytes) ? text.replace(/\r?\n/g, "\r\n") : text) },
  ]
  const asWhole = (conflict: Conflict): Merged => {
    const choice = choose(conflict)
    if (typeof choice === "object") return { files: choice.text.trim() ? withText(choice.text) : [], conflicts: [] }
    const winner = choice === "theirs" ? theirs : mine
    return { files: winner ? [winner] : [], conflicts: choice ? [] : [conflict] }
  }
  const texts = Option.getOrUndefined(Option.all({ a: linesOf(mine), o: linesOf(base), b: linesOf(theirs) }))
  const show = (file: Version, lines?: Lines) =>
    file ? (lines?.join("\n") ?? `(${count(file.bytes.length, "byte")})`) : "(no file)"
  const whole = { path, base: show(base, texts?.o), mine: show(mine, texts?.a), theirs: show(theirs, texts?.b) }
  if (!texts) return asWhole(whole)

  const regions = mine && theirs ? diff3Merge(texts.a, texts.o, texts.b) : undefined
  const marked = (regions?.flatMap(({ ok, conflict }) => ok ?? withMarkers(conflict)) ?? withMarkers(texts)).join("\n")
  const edited = typeof resolution === "object" ? resolution.get(marked) : undefined
  if (edited !== undefined) return { files: regions || edited.trim() ? withText(edited) : [], conflicts: [] }
  if (!regions) return asWhole({ ...whole, marked })

  const conflicts: Array<Conflict> = []
  const lines = regions.flatMap(({ ok, conflict }) => {
    if (ok) return ok
    const { aIndex, o, a, b } = conflict
    const place = { path, line: aIndex + 1, base: o.join("\n"), mine: a.join("\n"), theirs: b.join("\n"), marked }
    const choice = choose(place)
    if (typeof choice === "object") return choice.text === "" ? [] : [choice.text]
    if (!choice) conflicts.push(place)
    return choice === "theirs" ? b : a
  })
  return { files: withText(lines.join("\n")), conflicts }
}

const byItsPath = (files: ReadonlyArray<LoadedFile>) => new Map(files.map((file) => [file.path, file]))

/** Merges folders three ways. Line endings are no edit. */
export const mergeFiles = (
  sides: Readonly<Record<Side | "base", ReadonlyArray<LoadedFile>>>,
  resolution?: Resolution,
): Merged => {
  const [base, mine, theirs] = [byItsPath(sides.base), byItsPath(sides.mine), byItsPath(sides.theirs)]
  const take = (file: Version): Merged => ({ files: file ? [file] : [], conflicts: [] })
  const merged = [...new Set([...mine.keys(), ...theirs.keys()])].sort().map((path): Merged => {
    const [o, a, b] = [base.get(path), mine.get(path), theirs.get(path)]
    const { files, conflicts } =
      same(a, o) || same(a, b) ? take(b) : same(b, o) ? take(a) : mergeChanged(path, o, a, b, resolution)
    const executable = (b?.executable === o?.executable ? (a ?? b) : (b ?? a))?.executable ?? false
    return { files: files.map((file) => ({ ...file, executable })), conflicts }
  })
  return {
    files: merged.flatMap(({ files }) => files),
    conflicts: merged.flatMap(({ conflicts }) => conflicts),
  }
}

/** Stands in for a base that is unknown. A merge from it drops no line of either side. */
export const commonLines = (mine: ReadonlyArray<LoadedFile>, theirs: ReadonlyArray<LoadedFile>) => {
  const own = byItsPath(mine)
  return theirs.flatMap((file): ReadonlyArray<LoadedFile> => {
    const other = own.get(file.path)
    if (!other || same(file, other)) return other ? [file] : []
    return Option.toArray(Option.all([linesOf(other), linesOf(file)])).map(([a, b]) => {
      const shared = diffComm(a, b).flatMap(({ common }) => common ?? [])
      return { ...file, bytes: bytesOf(shared.join("\n")) }
    })
  })
}

/** How many lines are in only one of two folders. */
export const distanceFrom = (copy: ReadonlyArray<LoadedFile>) => {
  const keysOf = (files: ReadonlyArray<LoadedFile>) =>
    new Set(
      files.flatMap((file) =>
        Option.getOrElse(linesOf(file), () => [`${file.bytes.length}`]).map((line) => `${file.path}\0${line}`),
      ),
    )
  const own = keysOf(copy)
  return (version: ReadonlyArray<LoadedFile>): number => {
    const lines = keysOf(version)
    return lines.size + own.size - 2 * [...lines].filter((line) => own.has(line)).length
  }
}

/** Of the versions that a copy may have been edited from, the first that it differs least from. */
export const nearest = (versions: ReadonlyArray<ReadonlyArray<LoadedFile>>, copy: ReadonlyArray<LoadedFile>) => {
  const distances = versions.map(distanceFrom(copy))
  return versions[distances.indexOf(Math.min(...distances))] ?? []
}
