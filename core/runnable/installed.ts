import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { parseCard } from "../catalog/entries.js"
import { findSkill, skillNamed } from "../catalog/skill/find.js"
import type { Skill } from "../catalog/skill/skill.js"
import { isEnabled, switchesOf } from "../catalog/skill/tables.js"
import { NotFound, remedy } from "../kernel/errors.js"
import { readCatalog, readContent } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import type { Selection } from "../ledger/rows/selection.js"
import type { Grant } from "./grant.js"
import { Manifest } from "./package/manifest.js"
import { grantOf, runnableSkills, trusts } from "./tables.js"

/** A runnable skill as the library holds it. */
export interface Installed {
  readonly skill: Skill
  /** Its `id` is the skill's name in the library. */
  readonly manifest: Manifest
  readonly enabled: boolean
  readonly grant: Grant | undefined
}

/** By name. */
export const runnablesIn = (catalog: Catalog): ReadonlyArray<Skill> =>
  catalog.find(runnableSkills, "runnable").toSorted((a, b) => (a.name < b.name ? -1 : 1))

/** Every runnable skill, with its switch and trust. */
export const allRunnables: Selection = function* () {
  const found = runnablesIn(yield [runnableSkills.where("runnable")])
  yield found.flatMap((skill) => [...switchesOf(skill), trusts.row(skill.id)])
}

/** One skill, with its switch and trust. */
export const runnableNamed = (id: string): Selection => skillNamed(id.trim(), (skill) => [trusts.row(skill.id)])

/** A skill whose manifest was purged is left out. */
export const withManifests = Effect.fnUntraced(function* (catalog: Catalog, found: ReadonlyArray<Skill>) {
  if (found.length === 0) return []
  const cards = yield* readContent(found.map(({ card }) => card))
  return found.flatMap((skill): ReadonlyArray<Installed> => {
    const manifest = Schema.decodeUnknownEither(Manifest)(parseCard(cards.get(skill.card)).frontmatter)
    if (Either.isLeft(manifest)) return []
    const [enabled, grant] = [isEnabled(catalog, skill), grantOf(catalog, skill)]
    return [{ skill, manifest: { ...manifest.right, id: skill.name }, enabled, grant }]
  })
})

export const findInstalled = Effect.fnUntraced(function* (catalog: Catalog, id: string) {
  const skill = yield* findSkill(catalog, id.trim())
  const facts = { name: skill.name }
  if (skill.kind !== "runnable") {
    const message = `${id} is instructions, not a runnable skill.`
    return yield* new NotFound({ code: "not-found", message, facts, remedies: [remedy("read it", "load", facts)] })
  }
  const [installed] = yield* withManifests(catalog, [skill])
  if (installed) return installed
  return yield* new NotFound({
    code: "purged",
    message: `The manifest of ${id} was purged. Add the skill again.`,
    facts,
  })
})

export const readInstalled = (id: string) =>
  Effect.flatMap(readCatalog(runnableNamed(id)), (catalog) => findInstalled(catalog, id))
