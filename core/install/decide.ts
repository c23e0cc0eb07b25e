import * as Either from "effect/Either"
import { decideInstall, decideUpgrade } from "../catalog/plugin/decide.js"
import { skillsOf, skillsOfPlugins } from "../catalog/plugin/find.js"
import type { Plugin } from "../catalog/plugin/plugin.js"
import { plugins as pluginRows } from "../catalog/plugin/tables.js"
import { admit, importFacts, renameFacts, type Verdict } from "../catalog/skill/admit.js"
import { SkillRemoved } from "../catalog/skill/events.js"
import { type NameIndex, rowsLookedUpBy } from "../catalog/skill/names.js"
import type { Skill } from "../catalog/skill/skill.js"
import { isSwitchedOn, skillSwitches, skillsByName, switchesOf } from "../catalog/skill/tables.js"
import type { Blob } from "../kernel/digest.js"
import type { Refused } from "../kernel/errors.js"
import type { Fact } from "../ledger/events/definition.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { EVERYTHING, type Selection } from "../ledger/rows/selection.js"
import { admitPlugins, type PluginVerdict, type Terms } from "./admit-plugins.js"
import { type Answer, conflictRefusal, type Judgement } from "./conflicts.js"
import { inPathOrder } from "./discover/listing.js"
import type { Staged, StagedSkill } from "./stage.js"

const comesIn = ({ outcome }: PluginVerdict | Verdict) =>
  outcome === "added" || outcome === "renamed" || outcome === "replaced"

export const judge = (catalog: Catalog, staged: Staged, terms: Terms, index: NameIndex = catalog): Judgement => {
  // The skills of a plugin in conflict are judged as if it were replaced, so that one question names every conflict.
  const replaces = ({ outcome, rival }: PluginVerdict) => outcome === "replaced" || (outcome === "refused" && !rival)
  const plugins = admitPlugins(catalog, staged.plugins, terms)
  const replaced = plugins.filter(replaces)
  const ofPlugins = plugins.flatMap((verdict) => {
    const id = replaces(verdict) ? verdict.holder?.id : comesIn(verdict) ? verdict.plugin.id : undefined
    if (id === undefined) return []
    const own = replaces(verdict) ? skillsOf(catalog, id) : undefined
    // A skill that another plugin of the source brought was taken once, and stays so in an upgrade.
    const isCopy = ({ prepared }: StagedSkill) => {
      const holder =
        own?.every(({ plugin }) => plugin?.path !== prepared.plugin?.path) &&
        index.find(skillsByName, prepared.asked)[0]
      return (
        holder &&
        holder.plugin?.id !== id &&
        holder.digest === prepared.digest &&
        holder.origin?.location === prepared.origin?.location
      )
    }
    return verdict.staged.skills
      .filter((skill) => !isCopy(skill))
      .map(({ path, prepared }) => ({
        path,
        prepared: { ...prepared, plugin: prepared.plugin && { ...prepared.plugin, id } },
      }))
  })
  const arriving = [...staged.skills, ...ofPlugins]
    .sort((a, b) => inPathOrder(a.path, b.path))
    .map(({ prepared }) => prepared)
  const outgoing = replaced.flatMap(({ holder }) => (holder ? skillsOf(catalog, holder.id) : []))
  return { plugins, skills: admit(index, arriving, { ...terms, outgoing }) }
}

export const hasOpenConflicts = ({ plugins, skills }: Judgement): boolean =>
  [...plugins, ...skills].some(({ outcome }) => outcome === "refused")

const ANSWERS: ReadonlyArray<Answer> = ["overwrite", "rename", "skip"]

/** The answers that leave no conflict open, found by trying each. */
export const answersFor = (catalog: Catalog, staged: Staged, terms: Terms, index: NameIndex = catalog) =>
  ANSWERS.filter((onConflict) => !hasOpenConflicts(judge(catalog, staged, { ...terms, onConflict }, index)))

/** Beyond this many skills, reading the whole catalog is usually quicker than looking each name up. */
const MOST_LOOKED_UP = 500

/** The rows that an add reads, whatever the answer to its conflicts. */
export const rowsToAdd = (staged: Staged, upgrade: boolean | undefined): Selection =>
  function* () {
    const total = staged.plugins.reduce((sum, { skills }) => sum + skills.length, staged.skills.length)
    if (total > MOST_LOOKED_UP) return void (yield [EVERYTHING])
    const terms: Terms = { onConflict: "error", upgrade, now: "" }
    // An upgrade meets the same plugins as any other answer, and needs none of their skills to do so.
    const installed = yield staged.plugins.length > 0 ? [pluginRows.all] : []
    const met = admitPlugins(installed, staged.plugins, { ...terms, upgrade: true })
    yield* skillsOfPlugins(met.flatMap(({ holder }) => holder?.id ?? []))()
    const withPlugins = yield staged.plugins.flatMap(({ skills }) =>
      skills.map(({ prepared }) => skillSwitches.row(prepared.id)),
    )
    const rows = yield* rowsLookedUpBy(
      (index) =>
        hasOpenConflicts(judge(withPlugins, staged, terms, index)) && answersFor(withPlugins, staged, terms, index),
    )
    yield judge(rows, staged, terms).skills.flatMap(({ conflict }) => (conflict ? switchesOf(conflict.holder) : []))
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

/** The one change of an add that leaves no conflict open. */
export const changeOf = (catalog: Catalog, judgement: Judgement): Added => {
  const arriving = judgement.plugins.filter(comesIn)
  const lone = judgement.skills.filter(({ prepared }) => !prepared.plugin)
  const byPlugin = new Map(arriving.map(({ plugin }): [string | undefined, Array<Verdict>] => [plugin.id, []]))
  for (const verdict of judgement.skills) byPlugin.get(verdict.prepared.plugin?.id)?.push(verdict)
  // Upgrades go first, since they may free a name that a later event takes.
  const ordered = arriving.toSorted((a, b) => Number(b.outcome === "replaced") - Number(a.outcome === "replaced"))
  const stored = judgement.skills.filter((verdict) => verdict.prepared.plugin || comesIn(verdict))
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
}

/** The change of an add, or its refusal if a conflict is left open. */
export const decideAdd = (
  catalog: Catalog,
  staged: Staged,
  terms: Terms,
): Either.Either<Added, Refused<"name-taken">> => {
  const judgement = judge(catalog, staged, terms)
  return hasOpenConflicts(judgement)
    ? Either.left(conflictRefusal(judgement, answersFor(catalog, staged, terms)))
    : Either.right(changeOf(catalog, judgement))
}
