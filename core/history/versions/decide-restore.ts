import * as Either from "effect/Either"
import { SkillRestored, SkillReverted } from "../../catalog/skill/events.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills, skillsByName } from "../../catalog/skill/tables.js"
import { Refused, remedy, retryWith } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"

/** A name or slash command of this skill that another skill has, and that skill. */
export const clashOf = (catalog: Catalog, skill: Skill) =>
  skillsByName
    .valuesOf(skill)
    .flatMap((taken) => catalog.find(skillsByName, taken).map((holder) => ({ taken, holder })))
    .find(({ holder }) => holder.id !== skill.id)

/** Makes a skill what it was, or brings it back. It goes by id, so another skill that has its name now is never touched. */
export const decideRestore = (
  catalog: Catalog,
  { skill: then, enabled }: { readonly skill: Skill; readonly enabled: boolean },
  now: string,
): Either.Either<
  { readonly skill: Skill; readonly facts: ReadonlyArray<Fact> },
  Refused<"read-only"> | Refused<"name-taken">
> => {
  const present = catalog.get(skills, then.id)
  const plugin = (then.plugin ?? present?.plugin)?.id
  if (plugin !== undefined) {
    return Either.left(
      new Refused({
        code: "read-only",
        message: `${then.name} came with plugin ${plugin}, and changes only with it.`,
        facts: { name: then.name, plugin },
        remedies: [remedy("find the plugin's upgrade or removal, which can be undone", "log", { name: plugin })],
      }),
    )
  }
  if (present?.digest === then.digest && present.name === then.name) return Either.right({ skill: present, facts: [] })
  const skill = { ...then, updatedAt: now }
  const clash = clashOf(catalog, skill)
  if (clash) {
    const { taken, holder } = clash
    return Either.left(
      new Refused({
        code: "name-taken",
        message: `${taken} now belongs to another skill${holder.name === taken ? "" : `, ${holder.name}`}. Nothing was changed.`,
        facts: { name: then.name, taken, holder: holder.name },
        remedies: [retryWith("restore the earlier one under another name", { as: `${then.name}-old` })],
      }),
    )
  }
  const fact = present ? SkillReverted.make({ skill, previous: present }) : SkillRestored.make({ skill, enabled })
  return Either.right({ skill, facts: [fact] })
}
