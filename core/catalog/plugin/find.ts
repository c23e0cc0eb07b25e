import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Selection } from "../../ledger/rows/selection.js"
import type { Need } from "../../ledger/rows/table.js"
import type { Skill } from "../skill/skill.js"
import { pluginSwitches, skills, skillsByPlugin, switchesOf } from "../skill/tables.js"
import type { Plugin } from "./plugin.js"
import { plugins } from "./tables.js"

export const findPlugin = (catalog: Catalog, id: string) =>
  Either.fromNullable(catalog.get(plugins, id), () =>
    notFound("plugin named", id, catalog.all(plugins).keys(), "pluginList"),
  )

/** A plugin and its switch. If there is none: all plugins, to suggest one. */
export const pluginNamed = (id: string): Selection =>
  function* () {
    const rows = yield [plugins.row(id), pluginSwitches.row(id)]
    if (!rows.get(plugins, id)) yield [plugins.all]
  }

/** The rows that `skillsOf` reads. */
export const rowsOfPlugin = (id: string): Need => skillsByPlugin.startingWith(`${id}:`)

/** The skills of these plugins, with their switches. */
export const skillsOfPlugins = (ids: ReadonlyArray<string>): Selection =>
  function* () {
    const rows = yield ids.map(rowsOfPlugin)
    yield ids.flatMap((id) => skillsOf(rows, id).flatMap(switchesOf))
  }

const byPlugin = (catalog: Catalog) => {
  const groups = new Map<string, Array<Skill>>()
  const members = [...catalog.idsBy(skillsByPlugin).values()].flat().flatMap((id) => catalog.get(skills, id) ?? [])
  for (const skill of members.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (skill.plugin && !groups.get(skill.plugin.id)?.push(skill)) groups.set(skill.plugin.id, [skill])
  }
  return groups
}

/** A plugin's skills and commands, by name. */
export const skillsOf = (catalog: Catalog, id: string): ReadonlyArray<Skill> => {
  if (!catalog.covers(rowsOfPlugin(id))) throw new Error(`The command's selection does not include the skills of ${id}`)
  return catalog.derive(byPlugin).get(id) ?? []
}

export const allPlugins = (catalog: Catalog): ReadonlyArray<Plugin> =>
  [...catalog.all(plugins).values()].sort((a, b) => (a.id < b.id ? -1 : 1))
