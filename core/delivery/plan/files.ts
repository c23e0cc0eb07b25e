import { foldPath } from "../../files/tree/path.js"

export interface HashedFile {
  readonly path: string
  readonly digest: string
  readonly executable?: boolean | undefined
  /** Of an unfinished write, and so perhaps never on disk. */
  readonly unconfirmed?: boolean | undefined
}

export interface Sides {
  readonly wanted: ReadonlyArray<HashedFile>
  /** The versions that may be replaced, because the ledger holds them. A path can have several. */
  readonly replaceable: ReadonlyArray<HashedFile>
  readonly found: ReadonlyArray<HashedFile>
}

export interface Plan {
  readonly put: ReadonlyArray<string>
  readonly remove: ReadonlyArray<string>
  /** The user's files that are in the way. With any, none of the plan may be carried out. */
  readonly blocked: ReadonlyArray<string>
}

const foldersOf = (path: string) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))

/** Those of `standing` that a file at one of `paths` would replace, or that are where it needs a folder. */
export const inTheWay = (standing: ReadonlyArray<string>, paths: ReadonlyArray<string>): ReadonlyArray<string> => {
  if (standing.length === 0) return []
  const files = new Set(paths.map(foldPath))
  const folders = new Set([...files].flatMap(foldersOf))
  return standing.filter((path) => {
    const key = foldPath(path)
    return files.has(key) || folders.has(key) || foldersOf(key).some((folder) => files.has(folder))
  })
}

/** The rule behind every write. An edit to a file that need not change stays, as does a file the user added. */
export const planFiles = ({ wanted, replaceable, found }: Sides): Plan => {
  const versions = new Set(replaceable.map(({ path, digest }) => digest + path))
  const written = new Set(replaceable.flatMap(({ path, digest, unconfirmed }) => (unconfirmed ? [] : digest + path)))
  const known = new Set(replaceable.map(({ path }) => path))
  const isReplaceable = ({ path, digest }: HashedFile) => versions.has(digest + path)
  const present = new Map(found.map((file) => [file.path, file]))
  const paths = new Set(wanted.map(({ path }) => path))

  const put = wanted
    .filter((file) => {
      const there = present.get(file.path)
      if (there === undefined) return true
      const hasMode = (other: HashedFile) => other.path === file.path && !other.executable === !file.executable
      if (there.digest === file.digest)
        return !hasMode(there) && !replaceable.some((other) => !other.unconfirmed && hasMode(other))
      return isReplaceable(there) || !written.has(file.digest + file.path)
    })
    .map(({ path }) => path)
  const unwanted = found.filter(({ path }) => !paths.has(path))
  const sameContent = new Set(wanted.map(({ path, digest }) => digest + path))
  const theirs = found.filter((file) => !isReplaceable(file) && !sameContent.has(file.digest + file.path))
  const editedAndUnwanted = unwanted.filter((file) => known.has(file.path) && !isReplaceable(file))
  const obstacles = inTheWay(
    theirs.map(({ path }) => path),
    put,
  )
  return {
    put,
    remove: unwanted.filter(isReplaceable).map(({ path }) => path),
    blocked: [...new Set([...obstacles, ...editedAndUnwanted.map(({ path }) => path)])],
  }
}

/** The first path that cannot be on one disk with the others. */
export const firstClash = (paths: ReadonlyArray<string>): string | undefined => {
  const folders = new Set(paths.map(foldPath).flatMap(foldersOf))
  const seen = new Set<string>()
  return paths.find((path) => folders.has(foldPath(path)) || seen.size === seen.add(foldPath(path)).size)
}
