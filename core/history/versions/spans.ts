import * as Effect from "effect/Effect"
import { PluginInstalled, PluginRestored, PluginUninstalled, PluginUpgraded } from "../../catalog/plugin/events.js"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import type { History } from "./versions.js"

/** The positions for which a version was current. The present one has no `until`. */
export interface Span {
  readonly from: number
  readonly until: number | undefined
}

export interface SkillSpan extends Span {
  readonly skill: Skill
}

export interface PluginSpan extends Span {
  readonly plugin: Plugin
  readonly skills: ReadonlyArray<Skill>
}

export const covers = ({ from, until = Number.POSITIVE_INFINITY }: Span, position: number): boolean =>
  from <= position && position < until

export const spansOf = ({ versions }: History): ReadonlyArray<SkillSpan> =>
  versions.flatMap(({ skill, position }, n) =>
    skill ? [{ skill, from: position, until: versions[n + 1]?.position }] : [],
  )

/** Every version of a plugin there has been. */
export const readPluginSpans = Effect.gen(function* () {
  const ended: Array<PluginSpan> = []
  const present = new Map<string, PluginSpan>()
  const of = [PluginInstalled, PluginUpgraded, PluginUninstalled, PluginRestored]
  yield* scanEvents({ stream: CATALOG, of }, (page) =>
    Effect.sync(() => {
      for (const { type, data, position } of page) {
        const { plugin, skills } = data
        const before = present.get(plugin.id)
        if (before) ended.push({ ...before, until: position })
        if (type === "PluginUninstalled") present.delete(plugin.id)
        else present.set(plugin.id, { plugin, skills, from: position, until: undefined })
      }
    }),
  )
  return [...ended, ...present.values()]
})
