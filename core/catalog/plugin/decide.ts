import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Skill } from "../skill/skill.js"
import { isPluginOn, isSwitchedOn } from "../skill/tables.js"
import { PluginInstalled, PluginToggled, PluginUninstalled, PluginUpgraded } from "./events.js"
import { skillsOf } from "./find.js"
import type { Plugin } from "./plugin.js"

const switchedOff = (catalog: Catalog, skills: ReadonlyArray<Skill>) =>
  skills.filter((skill) => !isSwitchedOn(catalog, skill)).map(({ id }) => id)

export const decideInstall = (catalog: Catalog, plugin: Plugin, skills: ReadonlyArray<Skill>): ReadonlyArray<Fact> => [
  PluginInstalled.make({ plugin, skills, disabled: switchedOff(catalog, skills) }),
]

export const decideUpgrade = (
  catalog: Catalog,
  plugin: Plugin,
  skills: ReadonlyArray<Skill>,
  former: Plugin,
): ReadonlyArray<Fact> => {
  const previous = { plugin: former, skills: skillsOf(catalog, former.id) }
  const notIn = (others: ReadonlyArray<Skill>) => {
    const ids = new Set(others.map(({ id }) => id))
    return ({ id }: Skill) => !ids.has(id)
  }
  const moving = [...skills.filter(notIn(previous.skills)), ...previous.skills.filter(notIn(skills))]
  return [PluginUpgraded.make({ plugin, skills, disabled: switchedOff(catalog, moving), previous })]
}

export const decideToggle = (catalog: Catalog, { id }: Plugin, enabled: boolean): ReadonlyArray<Fact> =>
  isPluginOn(catalog, id) === enabled ? [] : [PluginToggled.make({ id, enabled })]

export const decideUninstall = (catalog: Catalog, plugin: Plugin): ReadonlyArray<Fact> => {
  const skills = skillsOf(catalog, plugin.id)
  const switches = { disabled: switchedOff(catalog, skills), enabled: isPluginOn(catalog, plugin.id) }
  return [PluginUninstalled.make({ plugin, skills, ...switches })]
}
