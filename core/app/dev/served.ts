import * as Schema from "effect/Schema"
import { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { Skill } from "../../catalog/skill/skill.js"
import { pluginSwitches, skills, skillsByName } from "../../catalog/skill/tables.js"
import { Digest } from "../../kernel/digest.js"
import type { Builtins } from "../../ledger/library.js"

/** One version of a folder that an author is working on. No library stores it. */
export const Served = Schema.Struct({
  source: Schema.String,
  skills: Schema.Array(Skill),
  plugins: Schema.Array(Plugin),
  blobs: Schema.Array(Schema.Struct({ digest: Digest, bytes: Schema.Uint8ArrayFromBase64 })),
})
export type Served = typeof Served.Type

export const namesIn = (served: Served): ReadonlyArray<string> => [
  ...served.plugins.map(({ id }) => `plugin ${id}`),
  ...served.skills.map(({ name }) => name),
]

/** Lays these versions over a library. They hide what it has under the same names, commands and plugin ids. */
export const overlayOf = (all: ReadonlyArray<Served>): Builtins => {
  const [ownSkills, ownPlugins] = [all.flatMap((one) => one.skills), all.flatMap((one) => one.plugins)]
  const taken = new Set(ownSkills.flatMap(skillsByName.valuesOf))
  const isHidden = (skill: Skill) =>
    skillsByName.valuesOf(skill).some((name) => taken.has(name)) || ownPlugins.some(({ id }) => id === skill.plugin?.id)
  return {
    rows: (stored) => [
      ...[...stored.all(skills).values()].filter(isHidden).map(({ id }) => skills.remove(id)),
      ...ownPlugins.flatMap((plugin) => [plugins.put(plugin.id, plugin), pluginSwitches.remove(plugin.id)]),
      ...ownSkills.map((skill) => skills.put(skill.id, skill)),
    ],
    blobs: all.flatMap(({ blobs }) => blobs),
  }
}
