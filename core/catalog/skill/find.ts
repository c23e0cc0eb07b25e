import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { NotFound, remedy } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Selection } from "../../ledger/rows/selection.js"
import type { Need } from "../../ledger/rows/table.js"
import type { Skill } from "./skill.js"
import { skills, skillsByName, skillsByPlugin, switchesOf } from "./tables.js"

/** The skill that a slash command calls, slash included. */
export const skillOfCommand = (catalog: Catalog, command: string): Skill | undefined =>
  catalog.find(skillsByName, command).find((skill) => skill.command === command)

/** By name, or as `<plugin>:<name>`. Where a plugin's skill and command share a name, it is the skill's. */
export const lookUp = (catalog: Catalog, typed: string): Skill | undefined => {
  const name = typed.normalize()
  const named = catalog.find(skillsByName, name).find((skill) => skill.name === name)
  if (named || !name.includes(":")) return named
  const members = catalog.find(skillsByPlugin, name)
  return members.find(({ kind }) => kind === "skill") ?? members[0]
}

/** The rows that `lookUp` reads. */
export const rowsNamed = (typed: string): ReadonlyArray<Need> => {
  const name = typed.normalize()
  return [skillsByName.where(name), ...(name.includes(":") ? [skillsByPlugin.where(name)] : [])]
}

/** A skill, its switches, and whatever else `more` names. If there is none: all skills, to suggest one. */
export const skillNamed = (name: string, more: (skill: Skill) => ReadonlyArray<Need> = () => []): Selection =>
  function* () {
    const skill = lookUp(yield rowsNamed(name), name) ?? lookUp(yield [skills.all], name)
    if (skill) yield [...switchesOf(skill), ...more(skill)]
  }

export const findSkill = (catalog: Catalog, name: string) =>
  Either.fromNullable(lookUp(catalog, name), () => {
    const all = [...catalog.all(skills).values()]
    if (!all.some(({ plugin }) => plugin?.id === name)) {
      const names = name.includes(":") ? all.flatMap(skillsByPlugin.valuesOf) : all.map((skill) => skill.name)
      return notFound("skill named", name, new Set(names), "list")
    }
    return new NotFound({
      code: "not-found",
      message: `There is no skill named "${name}". It is a plugin: name one of its skills, as ${name}:NAME.`,
      facts: { name },
      remedies: [remedy("see its skills", "pluginShow", { id: name })],
    })
  })
