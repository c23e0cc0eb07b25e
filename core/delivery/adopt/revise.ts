import * as Effect from "effect/Effect"
import { readCard } from "../../catalog/content.js"
import { decideEdit } from "../../catalog/skill/decide.js"
import { reread } from "../../catalog/skill/operations/edit.js"
import { prepareOne } from "../../catalog/skill/prepared-skill.js"
import { withName } from "../../catalog/skill/rename.js"
import { needsRenaming } from "../../catalog/skill/served.js"
import type { Skill } from "../../catalog/skill/skill.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { PlanContext } from "../plan/context.js"

/** A skill's record with other files. It keeps its name, which is also the name of its folders. */
export const revised = Effect.fnUntraced(function* (
  { catalog, collector }: PlanContext,
  skill: Skill,
  files: ReadonlyArray<LoadedFile>,
  now: string,
) {
  const draft = yield* reread(skill, files)
  const prepared = yield* prepareOne(draft, { source: skill.source })
  collector.add(prepared.blobs)
  return (yield* decideEdit(catalog, skill, prepared, now, draft)).skill
})

/** Files from an agent's folder as the library stores them: with the name that they came with. */
export const asStored = (skill: Skill, files: ReadonlyArray<LoadedFile>) =>
  Effect.map(readCard(skill), (card) => {
    const { name } = card.frontmatter
    const original = needsRenaming(skill, card) && name === skill.asked ? skill.asked : undefined
    return files.map((file) =>
      original && file.path === card.entry ? { ...file, bytes: withName(file.bytes, original) } : file,
    )
  })
