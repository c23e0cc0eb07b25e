// While `dev` has a copy at a place, what belongs there waits in a folder beside the agent's. Every other command
// reads and writes it there, so none sees the dev copy, and what they leave is what comes back.
import { lstatSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { unlessAbsent } from "./attempt.js"

export const isThere = (path: string): boolean =>
  unlessAbsent(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined

/** Outside the agent's folder, where it would be found; and as deep, so that relative symlinks still lead somewhere. */
export const asideOf = (place: string) => {
  const [skills, name] = [dirname(place), basename(place)]
  const folder = join(dirname(skills), `.${basename(skills)}-before-dev`)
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
  const { folder, original, mark } = asideOf(place)
  return isThere(folder) && (isThere(mark) || isThere(original))
}

/** Where the content of a place is now. */
export const beneathDev = (place: string): string => (isTakenByDev(place) ? asideOf(place).original : place)
