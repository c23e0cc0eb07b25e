import * as Arr from "effect/Array"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { sameFiles } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { type Adoptable, pathsOf } from "../adopt/adoptable.js"
import { oneFolderEach, type Reader } from "../agents/user-folders.js"
import { sameTarget, type Target } from "../tables.js"

/** One skill, as the user's folders and the library have it. */
export interface FoundSkill {
  readonly name: string
  /** The unmanaged versions, with the one that is most likely edited first. */
  readonly versions: Arr.NonEmptyReadonlyArray<Adoptable>
  /** The library's version, if it has one. */
  readonly held: ReadonlyArray<LoadedFile> | undefined
  readonly linked: ReadonlyArray<Target>
  /** The folders that have anything of its name. */
  readonly occupied: ReadonlyArray<string>
}

export interface Choices {
  /** The ids of versions that are to replace the others. */
  readonly keep: ReadonlySet<string>
  readonly withScripts: boolean
}

export interface Version extends Adoptable {
  /** The path of a copy, or `library:NAME`. */
  readonly id: string
}

export interface SkillPlan {
  readonly found: FoundSkill
  readonly chosen: Version
  readonly others: ReadonlyArray<Version>
  /** Whether the user chose, so that the other versions go. */
  readonly replaces: boolean
  /** The scripts that keep it from being taken. */
  readonly scripts: ReadonlyArray<string>
  /** The copies that Skillbook takes over. With none, nothing is done. */
  readonly taken: ReadonlyArray<Adoptable>
  readonly targets: ReadonlyArray<Target>
}

/** The library's version comes first, so that only a choice replaces it. */
const versionsOf = ({ name, versions, held }: FoundSkill): Arr.NonEmptyReadonlyArray<Version> => {
  const found = Arr.map(versions, (version) => ({ ...version, id: pathsOf(version)[0] ?? name }))
  if (!held) return found
  const same = found.find(({ files }) => sameFiles(files, held))
  const library = { name, id: `library:${name}`, files: held, directories: same?.directories ?? [] }
  return [library, ...found.filter((version) => version !== same)]
}

/** Every installed agent gets the skill, but for one that keeps a copy of its own. */
const targetsFor = (found: FoundSkill, taken: ReadonlyArray<Adoptable>, installed: ReadonlyArray<Reader>) => {
  const copies = taken.flatMap(({ directories }) => directories.map(({ root, agent }) => ({ folder: root, agent })))
  const left = Arr.difference(
    found.occupied,
    [...found.linked, ...copies].map(({ folder }) => folder),
  )
  const wanted = installed.flatMap(({ agent, main, second, folders }): ReadonlyArray<Target> => {
    const present = [main, second].find((path) => copies.some(({ folder }) => folder === path))
    if (present) return [{ folder: present, agent }]
    return folders.some((folder) => left.includes(folder)) ? [] : [{ folder: main, agent }]
  })
  // A folder stays in use even if its agent was not found.
  const unclaimed = copies.filter((copy) => !wanted.some(({ folder }) => folder === copy.folder))
  return Arr.dedupeWith([...found.linked, ...wanted, ...unclaimed], sameTarget)
}

export const decideSkill = (
  found: FoundSkill,
  { keep, withScripts }: Choices,
  installed: ReadonlyArray<Reader>,
  twoFolders: ReadonlyArray<Reader>,
): SkillPlan => {
  const versions = versionsOf(found)
  const kept = versions.find((version) => [version.id, ...pathsOf(version)].some((id) => keep.has(id)))
  const chosen = kept ?? versions[0]
  const others = versions.filter((version) => version !== chosen)
  const isNew = (file: LoadedFile) => !found.held?.some((own) => sameFiles([own], [file]))
  const scripts = withScripts
    ? []
    : chosen.files.filter((file) => isScript(file) && isNew(file)).map(({ path }) => path)
  const taken = (scripts.length > 0 ? [] : kept ? versions : [chosen]).filter(
    ({ directories }) => directories.length > 0,
  )
  const targets = oneFolderEach(twoFolders, targetsFor(found, taken, installed))
  return { found, chosen, others, replaces: kept !== undefined, scripts, taken, targets }
}
