import * as Effect from "effect/Effect"
import { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { installedPins } from "../../delivery/tables.js"
import type { Digest } from "../../kernel/digest.js"
import { Library } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Table } from "../../ledger/rows/table.js"
import { prefixOf } from "../../ledger/rows/table.js"
import type { PluginSpan, SkillSpan } from "../versions/spans.js"
import { contentsOf, listsAmong, neededBy } from "./purged.js"

/** A version goes by its name while it is current, and otherwise by where it began too. */
export const labelOf = (name: string, { from, until }: SkillSpan | PluginSpan): string =>
  until === undefined ? name : `${name} at ${from}`

const rowLabel = (key: string, row: string) =>
  key.startsWith(installedPins.prefix)
    ? `the project ${installedPins.parse(row).project}`
    : decodeURIComponent(key).replace("/", " ")

/** Skills and plugins are counted by their versions instead. */
const BY_VERSION: ReadonlyArray<Table<unknown>> = [skills, plugins]

/** Who keeps each blob from being erased: these versions, and every present row that names it, such as a pin. */
export const holdersIn = Effect.fnUntraced(function* (
  catalog: Catalog,
  versions: ReadonlyArray<SkillSpan | PluginSpan>,
) {
  const { tables } = yield* (yield* Library).domains.definitions
  const all = [
    ...versions.map((span) =>
      "skill" in span
        ? { label: labelOf(span.skill.name, span), needs: neededBy(Skill, span.skill) }
        : { label: labelOf(`plugin ${span.plugin.id}`, span), needs: neededBy(Plugin, span.plugin) },
    ),
    ...[...catalog.entries()].flatMap(([key, row]) => {
      const table = tables.get(prefixOf(key))
      if (!table || BY_VERSION.includes(table)) return []
      return [{ label: rowLabel(key, row), needs: neededBy(table.schema, table.parse(row)) }]
    }),
  ]
  const contents = yield* contentsOf(all.flatMap(({ needs }) => listsAmong(needs)))
  const holders = new Map<Digest, Set<string>>()
  for (const { label, needs } of all) {
    for (const blob of needs.flatMap(({ digest }) => contents(digest)))
      holders.set(blob, (holders.get(blob) ?? new Set<string>()).add(label))
  }
  return holders
})
