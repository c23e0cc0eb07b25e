import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { toName } from "../../catalog/skill/name.js"
import { readSkill } from "../../catalog/skill/read/read.js"
import { sameFiles } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { joined } from "../paths.js"
import { isTemporary } from "../plan/compare.js"
import { addressOf } from "../plan/layout.js"
import { loadAll } from "../plan/step.js"
import type { SkillsDirectory, Unmanaged } from "./unmanaged.js"

/** A usable skill that was found in agents' folders, with each that has this very version. */
export interface Adoptable {
  readonly name: string
  readonly files: ReadonlyArray<LoadedFile>
  readonly directories: ReadonlyArray<SkillsDirectory>
}

const placeOf = ({ directory, name }: Unmanaged) => joined(addressOf(directory), name)

const readUnmanaged = Effect.fnUntraced(function* (copy: Unmanaged) {
  const files = yield* loadAll(copy.files?.filter(({ path }) => !isTemporary(path)) ?? [], placeOf(copy))
  yield* readSkill(files, { fallbackName: copy.name, where: placeOf(copy) })
  return files
})

/** `reasonAgainst` says why a name cannot be adopted. Whatever is not taken is reported. */
export const adoptableAmong = Effect.fnUntraced(function* (
  unmanaged: ReadonlyArray<Unmanaged>,
  reasonAgainst: (name: string) => string | undefined,
) {
  const adoptable: Array<Adoptable> = []
  const skipped: Array<Skipped> = []
  for (const group of Object.values(Arr.groupBy(unmanaged, ({ name }) => `/${name}`))) {
    const { name } = group[0]
    const taken: Array<Unmanaged> = []
    let version: ReadonlyArray<LoadedFile> | undefined
    const reasonFor = Effect.fnUntraced(function* (copy: Unmanaged) {
      if (copy.leadsTo)
        return taken.some((other) => placeOf(other) === copy.leadsTo)
          ? undefined
          : `It is a symlink to ${copy.leadsTo}. Add that folder instead.`
      if (copy.others[0]) return `${copy.others[0]} in it is a symlink. Put a plain file in its place.`
      const read = yield* Effect.either(readUnmanaged(copy))
      if (Either.isLeft(read)) return read.left.message
      version ??= read.right
      return sameFiles(version, read.right) ? undefined : `It differs from ${taken.map(placeOf)[0]}, which was adopted.`
    })
    for (const copy of group.toSorted((a, b) => Number(!a.files) - Number(!b.files))) {
      const reason = reasonAgainst(name) ?? (yield* reasonFor(copy))
      if (reason) skipped.push({ path: placeOf(copy), reason })
      else taken.push(copy)
    }
    if (version) adoptable.push({ name, files: version, directories: taken.map(({ directory }) => directory) })
  }
  return { adoptable, skipped }
})

export const draftOf = ({ name, files }: Pick<Adoptable, "name" | "files">) =>
  Either.map(readSkill(files, { fallbackName: name, where: name }), (draft) => ({
    ...draft,
    name: toName(name) || draft.name,
  }))
