import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Order from "effect/Order"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { toName } from "../../catalog/skill/name.js"
import { readSkill } from "../../catalog/skill/read/read.js"
import { sameFiles } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Sha256 } from "../../kernel/digest.js"
import type { Project } from "../lock/open-project.js"
import { skillsCliHash } from "../lock/skills-cli-lock.js"
import { joined } from "../paths.js"
import { isTemporary } from "../plan/compare.js"
import { addressOf } from "../plan/layout.js"
import { loadAll } from "../plan/step.js"
import { readProvenance } from "./trace-sources.js"
import type { SkillsDirectory, Unmanaged } from "./unmanaged.js"

/** A usable skill that was found in agents' folders, with each that has this very version. */
export interface Adoptable {
  readonly name: string
  readonly files: ReadonlyArray<LoadedFile>
  readonly directories: ReadonlyArray<SkillsDirectory>
}

const placeOf = ({ directory, name }: Pick<Unmanaged, "directory" | "name">) => joined(addressOf(directory), name)

const readUnmanaged = Effect.fnUntraced(function* (copy: Unmanaged) {
  const files = yield* loadAll(copy.files?.filter(({ path }) => !isTemporary(path)) ?? [], placeOf(copy))
  yield* readSkill(files, { fallbackName: copy.name, where: placeOf(copy) })
  return files
})

export const pathsOf = ({ name, directories }: Adoptable): ReadonlyArray<string> =>
  directories.map((directory) => placeOf({ directory, name }))

/** A skill as it is inspected, in its first folder. */
export const arrivalOf = (one: Adoptable) => {
  const [origin] = pathsOf(one).map((location) => ({ kind: "path", location }))
  return { kind: "skill", name: one.name, files: one.files, origin } as const
}

interface Version {
  readonly files: ReadonlyArray<LoadedFile>
  readonly copies: Array<Unmanaged>
}

/** What the `skills` CLI installed is no edit. Nor, most likely, is what several folders agree on, or the older one. */
const editedFirst = (isAsInstalled: (version: Version) => boolean) =>
  Order.combineAll<Version>([
    Order.mapInput(Order.boolean, isAsInstalled),
    Order.mapInput(Order.number, ({ copies }) => copies.filter(({ files }) => files).length),
    Order.mapInput(Order.reverse(Order.number), ({ copies }) =>
      copies
        .flatMap(({ files = [] }) => files)
        .reduce((latest, { path, modified }) => (isTemporary(path) ? latest : Math.max(latest, modified)), 0),
    ),
  ])

/**
 * The versions of each skill, with the one that is most likely edited first.
 * `reasonAgainst` says why a name cannot be adopted. Whatever is not taken is reported.
 */
export const versionsAmong = Effect.fnUntraced(function* (
  project: Project | undefined,
  unmanaged: ReadonlyArray<Unmanaged>,
  reasonAgainst: (name: string) => string | undefined,
) {
  const [sha256, recorded] = [yield* Sha256, yield* readProvenance(project)]
  const skills: Array<Arr.NonEmptyReadonlyArray<Adoptable>> = []
  const skipped: Array<Skipped> = []
  for (const group of Object.values(Arr.groupBy(unmanaged, ({ name }) => `/${name}`))) {
    const { name } = group[0]
    const versions: Array<Version> = []
    /** Adds a copy to its version, or gives the reason why it has none. */
    const sort = Effect.fnUntraced(function* (copy: Unmanaged) {
      if (copy.leadsTo) {
        const original = versions.find(({ copies }) => copies.some((other) => placeOf(other) === copy.leadsTo))
        original?.copies.push(copy)
        return original ? undefined : `It is a symlink to ${copy.leadsTo}. Add that folder instead.`
      }
      if (copy.others[0]) return `${copy.others[0]} in it is a symlink. Put a plain file in its place.`
      const read = yield* Effect.either(readUnmanaged(copy))
      if (Either.isLeft(read)) return read.left.message
      const same = versions.find(({ files }) => sameFiles(files, read.right))
      if (same) same.copies.push(copy)
      else versions.push({ files: read.right, copies: [copy] })
      return undefined
    })
    for (const copy of group.toSorted((a, b) => Number(!a.files) - Number(!b.files))) {
      const reason = reasonAgainst(name) ?? (yield* sort(copy))
      if (reason) skipped.push({ path: placeOf(copy), reason })
    }
    const ranked = versions
      .sort(editedFirst(({ files }) => skillsCliHash(sha256, files) === recorded.get(toName(name))?.hash))
      .map(({ files, copies }) => ({ name, files, directories: copies.map(({ directory }) => directory) }))
    if (Arr.isNonEmptyArray(ranked)) skills.push(ranked)
  }
  return { skills, skipped }
})

/** Why a folder of the user's cannot give the library its name. */
export const misnamed = (name: string): string | undefined =>
  toName(name) === name ? undefined : `Rename the folder to "${toName(name)}", the name it would have in the library.`

export const draftOf = ({ name, files }: Pick<Adoptable, "name" | "files">) =>
  Either.map(readSkill(files, { fallbackName: name, where: name }), (draft) => ({
    ...draft,
    name: toName(name) || draft.name,
  }))
