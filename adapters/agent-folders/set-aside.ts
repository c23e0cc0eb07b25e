// While `dev` has a copy at a place, what belongs there waits in a folder beside the agent's. Every other command
// reads and writes it there, so none sees the dev copy, and what they leave is what comes back.
import { existsSync, lstatSync, readdirSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { unlessAbsent } from "./attempt.js"

export const isThere = (path: string): boolean =>
  unlessAbsent(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined

const SUFFIX = "-before-dev"

export const isAsideName = (name: string): boolean => name.startsWith(".") && name.endsWith(SUFFIX)

/** Outside the agent's folder, where it would be found; and as deep, so that relative symlinks still lead somewhere. */
const asideFolder = (skills: string) => join(dirname(skills), `.${basename(skills)}${SUFFIX}`)

export const asideOf = (place: string) => {
  const [folder, name] = [asideFolder(dirname(place)), basename(place)]
  return {
    folder,
    original: join(folder, name),
    /** Says that the place is taken, even if nothing was there. */
    mark: join(folder, `.${name}.taken`),
    /** A dev copy that is being removed. */
    leaving: join(folder, `.${name}.leaving`),
  }
}

export const isTakenByDev = (place: string): boolean => {
  if (!isThere(asideFolder(dirname(place)))) return false
  const { original, mark } = asideOf(place)
  return isThere(mark) || isThere(original)
}

/** Where the content of a place is now. */
export const beneathDev = (place: string): string => (isTakenByDev(place) ? asideOf(place).original : place)

/** The entries of a folder, each with where its content is now, as they will be once dev has ended. */
export const entriesBeneathDev = (folder: string): ReadonlyArray<readonly [name: string, path: string]> => {
  const entries = readdirSync(folder).flatMap((name) =>
    isAsideName(name) ? [] : [[name, join(folder, name)] as const],
  )
  return existsSync(asideFolder(folder))
    ? entries.map(([name, path]) => [name, beneathDev(path)] as const).filter(([, path]) => isThere(path))
    : entries
}
