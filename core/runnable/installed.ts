import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { parseCard } from "../catalog/entries.js"
import { findSkill } from "../catalog/skill/find.js"
import type { Skill } from "../catalog/skill/skill.js"
import { isEnabled, skills } from "../catalog/skill/tables.js"
import { Sha256 } from "../kernel/digest.js"
import { NotFound } from "../kernel/errors.js"
import { readContent } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { toolNames } from "./call/tool-names.js"
import type { Grant } from "./grant.js"
import { Manifest } from "./package/manifest.js"
import { grantOf } from "./tables.js"

/** A runnable skill as the library holds it. */
export interface Installed {
  readonly skill: Skill
  /** Its `id` is the skill's name in the library. */
  readonly manifest: Manifest
  readonly tool: string
  readonly enabled: boolean
  readonly grant: Grant | undefined
}

const runnableSkills = (catalog: Catalog): ReadonlyArray<Skill> =>
  [...catalog.all(skills).values()].filter(({ kind }) => kind === "runnable").sort((a, b) => (a.name < b.name ? -1 : 1))

/** By id. One whose manifest was purged is left out. */
export const installedIn = Effect.fnUntraced(function* (catalog: Catalog) {
  const found = catalog.derive(runnableSkills)
  if (found.length === 0) return []
  const sha256 = yield* Sha256
  const cards = yield* readContent(found.map(({ card }) => card))
  const tools = toolNames(
    found.map(({ name }) => name),
    sha256.hex,
  )
  return found.flatMap((skill): ReadonlyArray<Installed> => {
    const manifest = Schema.decodeUnknownEither(Manifest)(parseCard(cards.get(skill.card)).frontmatter)
    const tool = tools.get(skill.name)
    if (Either.isLeft(manifest) || tool === undefined) return []
    const [enabled, grant] = [isEnabled(catalog, skill), grantOf(catalog, skill)]
    return [{ skill, manifest: { ...manifest.right, id: skill.name }, tool, enabled, grant }]
  })
})

export const findInstalled = Effect.fnUntraced(function* (catalog: Catalog, id: string) {
  const skill = yield* findSkill(catalog, id.trim())
  const installed = (yield* installedIn(catalog)).find((each) => each.skill.id === skill.id)
  if (installed) return installed
  return yield* skill.kind === "runnable"
    ? new NotFound({ code: "purged", message: `The manifest of ${id} was purged. Add the skill again.` })
    : new NotFound({ code: "not-found", message: `${id} is instructions, not a runnable skill. Use "skillbook load".` })
})
