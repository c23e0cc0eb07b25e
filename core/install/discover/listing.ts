import { byPath, parentOf } from "../../files/tree/path.js"
import type { Tree, TreeFile } from "../../files/tree/tree.js"

// Paths here are those of a Tree: relative, with `/` between their parts. The root folder is "".

export const join = (folder: string, path: string): string => (folder && path ? `${folder}/${path}` : folder || path)

export const isWithin = (folder: string, path: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`)

export const relativeTo = (folder: string, path: string): string =>
  folder === "" ? path : path.slice(folder.length + 1)

/** The closest of `folders` that is `path` or holds it. */
export const nearest = (folders: { has: (folder: string) => boolean }, path: string): string | undefined => {
  for (let folder = path; ; folder = parentOf(folder)) {
    if (folders.has(folder)) return folder
    if (folder === "") return undefined
  }
}

export { resolve } from "../../files/tree/path.js"

/** Orders folders as the files in them are ordered. */
export const inPathOrder = (a: string, b: string): number =>
  a === b ? 0 : a === "" || (b !== "" && `${a}/` < `${b}/`) ? -1 : 1

/** The agent's folder that a skill is in, such as `.claude`. Hidden folders that only grade skills are no agent's. */
export const agentFolderOf = (path: string): string | undefined =>
  /(?:^|(?<!skills)\/)(\.(?!(?:curated|experimental|system)\/)[^/]+)\//.exec(path)?.[1]

const underIn = <A extends { readonly path: string }>(entries: ReadonlyArray<A>) => {
  const sorted = entries.toSorted(byPath)
  const firstFrom = (path: string) => {
    let [low, high] = [0, sorted.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((sorted[middle]?.path ?? path) < path) low = middle + 1
      else high = middle
    }
    return low
  }
  // "0" follows "/", so the two bounds enclose exactly the paths that start with `folder/`.
  return (folder: string) => (folder === "" ? sorted : sorted.slice(firstFrom(`${folder}/`), firstFrom(`${folder}0`)))
}

/** A tree indexed by folder, so that looking at every skill of a large collection is not quadratic. */
export interface Listing {
  readonly name: string
  readonly file: (path: string) => TreeFile | undefined
  readonly filesUnder: (folder: string) => ReadonlyArray<TreeFile>
  readonly unsafeUnder: (folder: string) => Tree["unsafe"]
  /** The folder of the skill that an entry belongs to. */
  readonly skillHolding: (path: string) => string | undefined
  /** A skill's entries: all in its folder, but for the root, not those of the skills below it. */
  readonly skillAt: (folder: string) => Omit<Tree, "name">
}

/** Without `skillFolders`, a skill is everything in its folder. */
export const listingOf = (tree: Tree, skillFolders: ReadonlyArray<string> = []): Listing => {
  const files = new Map(tree.files.map((file) => [file.path, file]))
  const [filesUnder, unsafeUnder, skills] = [underIn(tree.files), underIn(tree.unsafe), new Set(skillFolders)]
  const skillHolding = (path: string) => nearest(skills, parentOf(path))
  return {
    name: tree.name,
    file: (path) => files.get(path),
    filesUnder,
    unsafeUnder,
    skillHolding,
    skillAt: (folder) => {
      if (folder !== "" || !skills.has("")) return { files: filesUnder(folder), unsafe: unsafeUnder(folder) }
      const isOwn = ({ path }: { readonly path: string }) => skillHolding(path) === ""
      return { files: filesUnder(folder).filter(isOwn), unsafe: unsafeUnder(folder).filter(isOwn) }
    },
  }
}
