import * as Schema from "effect/Schema"
import { describeOrigin } from "../../kernel/origin.js"
import { count } from "../../kernel/text.js"
import type { Description, Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { accepted, accepting } from "../accepted.js"
import { skillArrives, skillLeaves } from "../skill/events.js"
import { Skill, SkillId } from "../skill/skill.js"
import { pluginSwitches, skills as skillRows } from "../skill/tables.js"
import { Plugin, Preset } from "./plugin.js"
import { plugins, presets } from "./tables.js"

const whole = { plugin: Plugin, skills: Schema.Array(Skill) }

/** Of the skills that come or go with this event, those whose own switch is off. */
const disabled = Schema.Array(SkillId)

const withSwitches = Schema.Struct({ ...whole, disabled, enabled: Schema.Boolean })

const arrives = ({ plugin, skills, disabled, enabled }: typeof withSwitches.Type) => [
  plugins.put(plugin.id, plugin),
  pluginSwitches.put(plugin.id, enabled),
  ...skills.flatMap((skill) => skillArrives(skill, !disabled.includes(skill.id))),
]

const about = (summary: string, { id }: Plugin, skills: ReadonlyArray<Skill>): Description => ({
  summary,
  names: [...new Set([id, ...skills.map(({ name }) => name)])],
})

const titleOf = ({ id, version }: Plugin) => `plugin ${id}${version ? ` ${version}` : ""}`

const provenance = ({ origin, scripts }: Plugin) =>
  `from ${describeOrigin(origin)}${scripts ? `, scripts ${scripts === "keep" ? "kept" : "dropped"}` : ""}`

export const PluginInstalled = defineEvent(
  "PluginInstalled",
  Schema.Struct({ ...whole, disabled, accepted }),
)({
  scope: "library",
  undoAccess: "write",
  project: (data) => arrives({ ...data, enabled: true }),
  opposite: ({ accepted: _, ...data }) => [PluginUninstalled.make({ ...data, enabled: true })],
  describe: ({ plugin, skills, accepted }) =>
    about(
      `installed ${titleOf(plugin)} (${count(skills.length, "skill")}) ${provenance(plugin)}${accepting(accepted)}`,
      plugin,
      skills,
    ),
})

/** A skill in both versions keeps its id, and so its switch. */
export const PluginUpgraded = defineEvent(
  "PluginUpgraded",
  Schema.Struct({ ...whole, disabled, previous: Schema.Struct(whole), accepted }),
)({
  scope: "library",
  undoAccess: "write",
  project: ({ plugin, skills, disabled, previous }) => {
    const [before, after] = [new Set(previous.skills.map(({ id }) => id)), new Set(skills.map(({ id }) => id))]
    return [
      plugins.put(plugin.id, plugin),
      ...previous.skills.filter(({ id }) => !after.has(id)).flatMap(skillLeaves),
      ...skills.flatMap((skill) =>
        before.has(skill.id) ? [skillRows.put(skill.id, skill)] : skillArrives(skill, !disabled.includes(skill.id)),
      ),
    ]
  },
  opposite: ({ previous, disabled, accepted: _, ...current }): Opposite => [
    PluginUpgraded.make({ ...previous, disabled, previous: current }),
  ],
  describe: ({ plugin, skills, previous, accepted }) =>
    about(
      `replaced ${titleOf(previous.plugin)} with ${plugin.version ?? "the version"} ${provenance(plugin)}${accepting(accepted)}`,
      plugin,
      [...skills, ...previous.skills],
    ),
})

export const PluginToggled = defineEvent(
  "PluginToggled",
  Schema.Struct({ id: Schema.String, enabled: Schema.Boolean }),
)({
  scope: "library",
  undoAccess: "write",
  skipsReview: ({ enabled }) => !enabled,
  project: ({ id, enabled }) => [pluginSwitches.put(id, enabled)],
  opposite: ({ id, enabled }): Opposite => [PluginToggled.make({ id, enabled: !enabled })],
  describe: ({ id, enabled }) => ({ summary: `${enabled ? "enabled" : "disabled"} plugin ${id}`, names: [id] }),
})

export const PluginUninstalled = defineEvent(
  "PluginUninstalled",
  withSwitches,
)({
  scope: "library",
  undoAccess: "write",
  skipsReview: () => true,
  project: ({ plugin, skills }) => [
    plugins.remove(plugin.id),
    pluginSwitches.remove(plugin.id),
    ...skills.flatMap(skillLeaves),
  ],
  opposite: (data): Opposite => [PluginRestored.make(data)],
  describe: ({ plugin, skills }) => about(`removed ${titleOf(plugin)}`, plugin, skills),
})

/** An uninstalled plugin is back. */
export const PluginRestored = defineEvent(
  "PluginRestored",
  withSwitches,
)({
  scope: "library",
  undoAccess: "write",
  project: arrives,
  opposite: (data): Opposite => [PluginUninstalled.make(data)],
  describe: ({ plugin, skills }) => about(`brought back ${titleOf(plugin)}`, plugin, skills),
})

export const PresetCreated = defineEvent(
  "PresetCreated",
  Schema.Struct({ preset: Preset, copyOf: Schema.optional(Schema.String) }),
)({
  scope: "library",
  undoAccess: "write",
  project: ({ preset }) => [presets.put(preset.id, preset)],
  opposite: ({ preset }): Opposite => [PresetRemoved.make({ preset })],
  describe: ({ preset: { id }, copyOf }) => ({
    summary: copyOf ? `copied preset ${copyOf} to ${id}` : `created preset ${id}`,
    names: [id],
  }),
})

export const PresetEdited = defineEvent(
  "PresetEdited",
  Schema.Struct({ preset: Preset, previous: Preset }),
)({
  scope: "library",
  undoAccess: "write",
  project: ({ preset }) => [presets.put(preset.id, preset)],
  opposite: ({ preset, previous }): Opposite => [PresetEdited.make({ preset: previous, previous: preset })],
  describe: ({ preset: { id } }) => ({ summary: `edited preset ${id}`, names: [id] }),
})

export const PresetRemoved = defineEvent(
  "PresetRemoved",
  Schema.Struct({ preset: Preset }),
)({
  scope: "library",
  undoAccess: "write",
  skipsReview: () => true,
  project: ({ preset }) => [presets.remove(preset.id)],
  opposite: (data): Opposite => [PresetCreated.make(data)],
  describe: ({ preset: { id } }) => ({ summary: `removed preset ${id}`, names: [id] }),
})
