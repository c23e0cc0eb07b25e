import * as Schema from "effect/Schema"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Need } from "../../ledger/rows/table.js"
import { index, table } from "../../ledger/rows/table.js"
import { Skill } from "./skill.js"

export const skills = table("skill", Skill)

/** Switches are rows of their own, so that an edit can be undone after a later toggle, and the reverse. */
export const skillSwitches = table("skill-switch", Schema.Boolean)
export const pluginSwitches = table("plugin-switch", Schema.Boolean)

/** By name and by slash command. A command starts with a slash and a name never does, so one index holds both. */
export const skillsByName = index("name", skills, ({ name, command }) => (command ? [name, command] : [name]))

/** A plugin's skills, by `<plugin>:<the name that the plugin gave it>`. */
export const skillsByPlugin = index("plugin", skills, ({ plugin, asked }) => (plugin ? [`${plugin.id}:${asked}`] : []))

/** Skills from a source that go by another name than they came with, by the name they came with. */
export const renamedSkills = index("renamed", skills, ({ name, asked, origin, plugin }) =>
  origin && !plugin && name !== asked ? [asked] : [],
)

/** The rows that `isEnabled` reads. */
export const switchesOf = ({ id, plugin }: Skill): ReadonlyArray<Need> => [
  skillSwitches.row(id),
  ...(plugin ? [pluginSwitches.row(plugin.id)] : []),
]

export const isSwitchedOn = (catalog: Catalog, skill: Skill): boolean => catalog.get(skillSwitches, skill.id) !== false

export const isPluginOn = (catalog: Catalog, id: string): boolean => catalog.get(pluginSwitches, id) !== false

/** The effective state: the skill's switch and its plugin's. */
export const isEnabled = (catalog: Catalog, skill: Skill): boolean =>
  isSwitchedOn(catalog, skill) && (skill.plugin === undefined || isPluginOn(catalog, skill.plugin.id))
