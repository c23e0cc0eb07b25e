import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Skipped } from "../../catalog/plugin/read/draft.js"
import { toName } from "../../catalog/skill/name.js"
import { readSkill } from "../../catalog/skill/read/read.js"
import { sameFiles } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { joined } from "../paths.js"
import { isLitter } from "../plan/drift.js"
import { addressOf } from "../plan/layout.js"
import { loadAll } from "../plan/step.js"
import type { Shelf, Stray } from "./unmanaged.js"

/** A usable skill that was found in agents' folders, with each that has this very version. */
export interface Foundling {
  readonly name: string
  readonly files: ReadonlyArray<LoadedFile>
  readonly shelves: ReadonlyArray<Shelf>
}

const placeOf = ({ shelf, name }: Stray) => joined(addressOf(shelf), name)

const readStray = Effect.fnUntraced(function* (stray: Stray) {
  const files = yield* loadAll(stray.files?.filter(({ path }) => !isLitter(path)) ?? [], placeOf(stray))
  yield* readSkill(files, { fallbackName: stray.name, where: placeOf(stray) })
  return files
})

/** `reasonAgainst` says why a name cannot be adopted. Whatever is not taken is reported. */
export const foundlingsAmong = Effect.fnUntraced(function* (
  strays: ReadonlyArray<Stray>,
  reasonAgainst: (name: string) => string | undefined,
) {
  const foundlings: Array<Foundling> = []
  const skipped: Array<Skipped> = []
  for (const group of Object.values(Arr.groupBy(strays, ({ name }) => `/${name}`))) {
    const { name } = group[0]
    const taken: Array<Stray> = []
    let version: ReadonlyArray<LoadedFile> | undefined
    const reasonFor = Effect.fnUntraced(function* (stray: Stray) {
      if (stray.leadsTo)
        return taken.some((copy) => placeOf(copy) === stray.leadsTo)
          ? undefined
          : `It is a symlink to ${stray.leadsTo}. Add that folder instead.`
      if (stray.others[0]) return `${stray.others[0]} in it is a symlink. Put a plain file in its place.`
      const read = yield* Effect.either(readStray(stray))
      if (Either.isLeft(read)) return read.left.message
      version ??= read.right
      return sameFiles(version, read.right) ? undefined : `It differs from ${taken.map(placeOf)[0]}, which was adopted.`
    })
    for (const stray of group.toSorted((a, b) => Number(!a.files) - Number(!b.files))) {
      const reason = reasonAgainst(name) ?? (yield* reasonFor(stray))
      if (reason) skipped.push({ path: placeOf(stray), reason })
      else taken.push(stray)
    }
    if (version) foundlings.push({ name, files: version, shelves: taken.map(({ shelf }) => shelf) })
  }
  return { foundlings, skipped }
})

export const draftOf = ({ name, files }: Pick<Foundling, "name" | "files">) =>
  Either.map(readSkill(files, { fallbackName: name, where: name }), (draft) => ({
    ...draft,
    name: toName(name) || draft.name,
  }))
