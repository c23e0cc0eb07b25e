import * as Either from "effect/Either"
import { decideInstall, decideUpgrade } from "../catalog/plugin/decide.js"
import { skillsOf } from "../catalog/plugin/find.js"
import type { Plugin } from "../catalog/plugin/plugin.js"
import { admit, importFacts, refuseConflicts, renameFacts, type Verdict } from "../catalog/skill/admit.js"
import { SkillRemoved } from "../catalog/skill/events.js"
import type { Skill } from "../catalog/skill/skill.js"
import { isSwitchedOn } from "../catalog/skill/tables.js"
import type { Blob } from "../kernel/digest.js"
import type { Refused } from "../kernel/errors.js"
import type { Fact } from "../ledger/events/definition.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { admitPlugins, type PluginVerdict, refusePluginConflicts, type Terms } from "./admit-plugins.js"
import { inPathOrder } from "./discover/listing.js"
import type { Staged } from "./stage.js"

/** What becomes of everything in an add. The skills of a plugin that stays as it is, or stays out, have no verdict. */
export interface Judgement {
  readonly plugins: ReadonlyArray<PluginVerdict>
  readonly skills: ReadonlyArray<Verdict>
}

const comesIn = ({ outcome }: PluginVerdict) => outcome === "added" || outcome === "renamed" || outcome === "replaced"

export const judge = (catalog: Catalog, staged: Staged, terms: Terms): Judgement => {
  const plugins = admitPlugins(catalog, staged.plugins, terms)
  const ofPlugins = plugins.filter(comesIn).flatMap(({ staged, plugin: { id } }) =>
    staged.skills.map(({ path, prepared }) => ({
      path,
      prepared: { ...prepared, plugin: prepared.plugin && { ...prepared.plugin, id } },
    })),
  )
  const arriving = [...staged.skills, ...ofPlugins]
    .sort((a, b) => inPathOrder(a.path, b.path))
    .map(({ prepared }) => prepared)
  const outgoing = plugins.flatMap(({ outcome, plugin }) =>
    outcome === "replaced" ? skillsOf(catalog, plugin.id) : [],
  )
  return { plugins, skills: admit(catalog, arriving, { ...terms, outgoing }) }
}

const skillOf = (verdict: Verdict): ReadonlyArray<Skill> => ("skill" in verdict ? [verdict.skill] : [])

const pluginFacts = (
  catalog: Catalog,
  { outcome, plugin, holder }: PluginVerdict,
  own: ReadonlyArray<Verdict>,
): ReadonlyArray<Fact> => [
  // A skill of the user's that the plugin overwrites leaves first, and hands on its id.
  ...own.flatMap(
    (verdict): ReadonlyArray<Fact> =>
      verdict.outcome === "replaced" && !verdict.previous.plugin
        ? [SkillRemoved.make({ skill: verdict.previous, enabled: isSwitchedOn(catalog, verdict.previous) })]
        : renameFacts(verdict),
  ),
  ...(outcome === "replaced"
    ? decideUpgrade(catalog, plugin, own.flatMap(skillOf), holder)
    : decideInstall(catalog, plugin, own.flatMap(skillOf))),
]

export interface Added {
  readonly judgement: Judgement
  readonly facts: ReadonlyArray<Fact>
  readonly blobs: ReadonlyArray<Blob>
  /** The final records of the plugins and the lone skills that were asked for, those already there included. */
  readonly taken: { readonly skills: ReadonlyArray<Skill>; readonly plugins: ReadonlyArray<Plugin> }
}

/** The one change of an add, or its refusal if a conflict is left open. */
export const decideAdd = (catalog: Catalog, staged: Staged, terms: Terms): Either.Either<Added, Refused> =>
  Either.gen(function* () {
    const judgement = judge(catalog, staged, terms)
    yield* refusePluginConflicts(judgement.plugins)
    yield* refuseConflicts(judgement.skills, terms.onConflict)
    const arriving = judgement.plugins.filter(comesIn)
    const lone = judgement.skills.filter(({ prepared }) => !prepared.plugin)
    const byPlugin = new Map(arriving.map(({ plugin }): [string | undefined, Array<Verdict>] => [plugin.id, []]))
    for (const verdict of judgement.skills) byPlugin.get(verdict.prepared.plugin?.id)?.push(verdict)
    // Upgrades go first, since they may free a name that a later event takes.
    const ordered = arriving.toSorted((a, b) => Number(b.outcome === "replaced") - Number(a.outcome === "replaced"))
    const stored = judgement.skills.filter(
      ({ prepared, outcome }) => prepared.plugin || (outcome !== "skipped" && outcome !== "unchanged"),
    )
    return {
      judgement,
      facts: [
        ...ordered.flatMap((verdict) => pluginFacts(catalog, verdict, byPlugin.get(verdict.plugin.id) ?? [])),
        ...lone.flatMap(importFacts),
      ],
      blobs: [...stored.flatMap(({ prepared }) => prepared.blobs), ...arriving.flatMap(({ staged }) => staged.blobs)],
      taken: {
        skills: lone.flatMap(skillOf),
        plugins: judgement.plugins.filter(({ outcome }) => outcome !== "skipped").map(({ plugin }) => plugin),
      },
    }
  })
