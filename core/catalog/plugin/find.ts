import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Skill } from "../skill/skill.js"
import { skills } from "../skill/tables.js"
import type { Plugin } from "./plugin.js"
import { plugins } from "./tables.js"

export const findPlugin = (catalog: Catalog, id: string): Either.Either<Plugin, NotFound> =>
  Either.fromNullable(catalog.get(plugins, id), () => {
    const hint = didYouMean(id, catalog.all(plugins).keys()) || ' "skillbook plugin list" shows what there is.'
    return new NotFound({ code: "not-found", message: `There is no plugin named "${id}".${hint}` })
  })

const byPlugin = (catalog: Catalog) => {
  const groups = new Map<string, Array<Skill>>()
  for (const skill of [...catalog.all(skills).values()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (skill.plugin && !groups.get(skill.plugin.id)?.push(skill)) groups.set(skill.plugin.id, [skill])
  }
  return groups
}

/** A plugin's skills and commands, by name. */
export const skillsOf = (catalog: Catalog, id: string): ReadonlyArray<Skill> => catalog.derive(byPlugin).get(id) ?? []

export const allPlugins = (catalog: Catalog): ReadonlyArray<Plugin> =>
  [...catalog.all(plugins).values()].sort((a, b) => (a.id < b.id ? -1 : 1))
