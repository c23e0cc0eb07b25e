// Lets `status` trust sizes and times, as git does. Nothing that writes, and no `install --check`, relies on it.
import { hash } from "node:crypto"
import { lstatSync, mkdirSync, readdirSync, readFileSync, type Stats } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { CheckedCopies, InstallPath } from "../../core/delivery/port.js"
import { isIgnored } from "../../core/files/tree/path.js"
import { writeAtomically } from "../filesystem/write-atomically.js"

/** Raise it when the same plugin comes to be written differently. */
const VERSION = 1

/** A file written this recently could be written again with the same times, which some systems keep only to 2 s. */
const SETTLED_MS = 2000

/** A place's root and path, the paths of all that is in it, and their stamps. */
type Place = readonly [root: string, path: string, inside: ReadonlyArray<string>, stamps: string]

/** Unlike the time of modification, that of change cannot be set back by a program. */
const stampOf = (stats: Stats | undefined) => `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}:${stats?.mtimeMs}`

/** A folder's own stamp changes when a name in it comes or goes. */
const everythingAt = (start: string) => {
  const found = [{ path: "", stats: lstatSync(start) }]
  for (const { path, stats } of found) {
    for (const name of stats.isDirectory() ? readdirSync(start + path) : []) {
      if (!isIgnored(name)) found.push({ path: `${path}/${name}`, stats: lstatSync(`${start}${path}/${name}`) })
    }
  }
  return found
}

/** Whatever goes wrong here only means that files are read. */
const ifPossible = <A>(work: () => A) => Either.getOrUndefined(Either.try(work))

export const checkedCopiesIn = (
  state: string,
  scope: string,
  pathOf: (place: InstallPath) => string,
): CheckedCopies => {
  const file = join(state, "checked", `${VERSION}-${hash("sha256", scope)}.json`)
  const settled = Date.now() - SETTLED_MS
  const known = ifPossible(() => new Map<string, ReadonlyArray<Place>>(JSON.parse(readFileSync(file, "utf8"))))
  const confirmed = new Map<string, ReadonlyArray<Place>>()
  let isNewer = false

  const isUnchanged = ([root, path, inside, stamps]: Place) => {
    const start = pathOf({ root, path })
    return inside.map((one) => stampOf(lstatSync(start + one, { throwIfNoEntry: false }))).join() === stamps
  }
  const placeAt = ({ root, path }: InstallPath): Place | undefined => {
    const found = everythingAt(pathOf({ root, path }))
    if (found.some(({ stats }) => stats.ctimeMs > settled)) return undefined
    return [root, path, found.map(({ path }) => path), found.map(({ stats }) => stampOf(stats)).join()]
  }

  return {
    unchanged: (wanted) => {
      const key = hash("sha256", wanted, "base64")
      const places = known?.get(key)
      if (!places || !ifPossible(() => places.every(isUnchanged))) return undefined
      confirmed.set(key, places)
      return places.map(([root, path]) => ({ root, path }))
    },
    add: (wanted, layout) => {
      const places = ifPossible(() => layout.map(placeAt))
      if (!places?.every((place) => place !== undefined)) return
      confirmed.set(hash("sha256", wanted, "base64"), places)
      isNewer = true
    },
    save: Effect.sync(() => {
      if (!isNewer) return
      ifPossible(() => {
        mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
        writeAtomically(file, JSON.stringify([...confirmed]))
      })
    }),
  }
}
