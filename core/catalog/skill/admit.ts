import * as Schema from "effect/Schema"
import { samePlace, sourceRef } from "../../kernel/origin.js"
import type { Fact } from "../../ledger/events/definition.js"
import { SkillImported, SkillRenamedOnConflict } from "./events.js"
import { type Conflict, type NameIndex, Names } from "./names.js"
import { commandFor, type PreparedSkill, toSkill } from "./prepared-skill.js"
import { isReadOnly, type Skill } from "./skill.js"
import { renamedSkills, skillsByName } from "./tables.js"

export const OnConflict = Schema.Literal("error", "overwrite", "rename", "skip")
export type OnConflict = typeof OnConflict.Type

/** What becomes of one arriving skill. `edited`: the library keeps the user's edited version of this very content. */
export type Verdict = { readonly prepared: PreparedSkill; readonly conflict?: Conflict | undefined } & (
  | { readonly outcome: "added" | "renamed" | "unchanged" | "edited"; readonly skill: Skill }
  | { readonly outcome: "replaced"; readonly skill: Skill; readonly previous: Skill }
  | { readonly outcome: "skipped" | "refused"; readonly conflict: Conflict }
)

export interface Terms {
  readonly onConflict: OnConflict
  readonly now: string
  /** The skills of plugins being upgraded. Each gives its id and name to its next version, or else frees them. */
  readonly outgoing?: ReadonlyArray<Skill>
}

/** One name from one place. All pastes share a place, so an upload is a version only of what had the same content. */
const isVersionOf = (prepared: PreparedSkill, { plugin, origin, kind, asked, upstream }: Skill) =>
  !plugin &&
  kind === prepared.kind &&
  asked === prepared.asked &&
  origin !== undefined &&
  prepared.origin !== undefined &&
  samePlace(origin, prepared.origin) &&
  (origin.kind !== "upload" || upstream === prepared.digest)

/** The version that the library holds of each arriving skill, if any. No two arrivals get the same one. */
const heldVersions = (index: NameIndex, arriving: ReadonlyArray<PreparedSkill>, outgoing: ReadonlyArray<Skill>) => {
  const keyOf = ({ plugin, kind, asked }: Skill | PreparedSkill) => `${plugin?.id}\n${kind}\n${asked}`
  const inPlugins = new Map<string, Array<Skill>>()
  for (const skill of outgoing) if (!inPlugins.get(keyOf(skill))?.push(skill)) inPlugins.set(keyOf(skill), [skill])
  const versionsOf = (prepared: PreparedSkill) =>
    prepared.plugin
      ? (inPlugins.get(keyOf(prepared)) ?? [])
      : [
          ...index.find(skillsByName, prepared.asked),
          ...index.find(renamedSkills, prepared.asked).toSorted((a, b) => (a.name < b.name ? -1 : 1)),
        ].filter((skill) => isVersionOf(prepared, skill))

  const held = new Map<PreparedSkill, Skill>()
  const matched = new Set<string>()
  for (const prepared of arriving) {
    const versions = versionsOf(prepared).filter(({ id }) => !matched.has(id))
    const best =
      versions.find(({ digest }) => digest === prepared.digest) ??
      versions.find(({ upstream }) => upstream === prepared.digest) ??
      versions.find(({ plugin }) => plugin?.path === prepared.plugin?.path) ??
      versions[0]
    if (!best) continue
    held.set(prepared, best)
    matched.add(best.id)
  }
  return held
}

/** Whether the skill is the user's edit of exactly this content. */
const isEditOf = (prepared: PreparedSkill, skill: Skill | undefined) =>
  skill?.upstream === prepared.digest && skill.digest !== prepared.digest

/**
 * The rules of names and conflicts. Skills choose before commands, and otherwise in the order given.
 * Which skill a conflict is with never depends on `onConflict`, so an overwrite hits the skill that a refusal named.
 */
export const admit = (index: NameIndex, skills: ReadonlyArray<PreparedSkill>, terms: Terms): ReadonlyArray<Verdict> => {
  const { onConflict, now, outgoing = [] } = terms
  const arriving = skills.toSorted((a, b) => Number(a.kind === "command") - Number(b.kind === "command"))
  const held = heldVersions(index, arriving, outgoing)
  /** By skill id, the arrival that has that skill's name or was first to ask for it. */
  const claims = new Map(Array.from(held, ([prepared, { id }]) => [id, prepared]))
  const names = new Names(index)
  for (const skill of outgoing) if (!claims.has(skill.id)) names.release(skill)
  // An answer that was meant for other skills must not wipe an edit, so originals are a conflict only by themselves.
  const onlyOriginals = arriving.every((prepared) => isEditOf(prepared, held.get(prepared)))

  const place = (prepared: PreparedSkill, name: string, command: string | null, previous?: Skill) => {
    const skill = toSkill(prepared, { name, command }, now, previous)
    if (previous) names.release(previous)
    names.take(skill)
    claims.set(skill.id, prepared)
    return skill
  }

  const replace = (prepared: PreparedSkill, previous: Skill, conflict?: Conflict): Verdict => {
    const wanted = commandFor(prepared.command, previous.name)
    const commandTaken = names.conflict(previous.name, wanted, previous)
    // An upgrade cannot be asked about each command, so it keeps the one it had.
    if (commandTaken && conflict) return { outcome: "refused", prepared, conflict: commandTaken }
    const skill = place(prepared, previous.name, commandTaken ? previous.command : wanted, previous)
    return { outcome: "replaced", prepared, skill, previous, conflict }
  }

  const judge = (prepared: PreparedSkill): Verdict => {
    const version = held.get(prepared)
    if (version?.plugin) return replace(prepared, version)
    if (version?.upstream === prepared.digest && !onlyOriginals) {
      return { outcome: isEditOf(prepared, version) ? "edited" : "unchanged", prepared, skill: version }
    }

    const wanted = commandFor(prepared.command, prepared.asked)
    const nameTaken = names.conflict(prepared.asked, wanted)
    const met = version ? { taken: version.name, holder: version } : nameTaken
    if (!met || (!nameTaken && onConflict === "rename")) {
      return { outcome: "added", prepared, skill: place(prepared, prepared.asked, wanted) }
    }

    const { taken, holder } = met
    const rival = version ? undefined : claims.get(holder.id)
    const conflict = { taken, holder, rival }
    const canReplace = taken === holder.name && !isReadOnly(holder) && !rival
    if (taken === holder.name && !rival) claims.set(holder.id, prepared)
    const besideOwnSkill = prepared.kind === "command" && prepared.plugin && holder.plugin?.id === prepared.plugin.id
    if (onConflict === "rename" || besideOwnSkill) {
      const { name, command } = names.free(prepared)
      return { outcome: "renamed", prepared, skill: place(prepared, name, command), conflict }
    }
    if (onConflict === "overwrite" && canReplace) return replace(prepared, holder, conflict)
    return { outcome: onConflict === "skip" ? "skipped" : "refused", prepared, conflict }
  }

  return arriving.map(judge)
}

const placeOf = ({ origin, asked }: PreparedSkill) => origin?.path ?? asked

export const describeConflict = ({ taken, holder, rival }: Conflict, prepared?: PreparedSkill): string => {
  if (prepared && rival && (rival.asked === prepared.asked || taken !== holder.name)) {
    const shared = taken === holder.name ? `named ${prepared.asked}` : `with the command ${taken}`
    return `The source has two skills ${shared}: ${placeOf(rival)} and ${placeOf(prepared)}`
  }
  if (prepared && isEditOf(prepared, holder)) return `You have edited ${holder.name}, and this is its original`
  if (prepared?.plugin && isVersionOf(prepared, holder) && holder.digest === prepared.digest)
    return `${holder.name} is already here with the same content, added without its plugin`
  const whose = holder.plugin ? `of plugin ${holder.plugin.id}` : holder.origin && `from ${sourceRef(holder.origin)}`
  const kind =
    prepared && isVersionOf(prepared, holder)
      ? "another version"
      : `a ${holder.kind === "command" ? "command" : "skill"}`
  const edited = holder.upstream && holder.upstream !== holder.digest ? ", which you have edited" : ""
  return `${taken} is taken by ${taken === holder.name ? kind : holder.name} ${whose ?? (holder.source === "builtin" ? "that is built in" : "of your own")}${edited}`
}

/** The record of a rename, which goes before the event that brings the skill in. */
export const renameFacts = (verdict: Verdict): ReadonlyArray<Fact> => {
  if (verdict.outcome !== "renamed") return []
  const { id, asked, name, command } = verdict.skill
  const moved =
    name === asked ? { from: verdict.conflict?.taken ?? asked, to: command ?? name } : { from: asked, to: name }
  return [SkillRenamedOnConflict.make({ id, ...moved })]
}

/** The events of a skill that comes in by itself, outside any plugin. */
export const importFacts = (verdict: Verdict): ReadonlyArray<Fact> => {
  switch (verdict.outcome) {
    case "added":
    case "renamed":
      return [...renameFacts(verdict), SkillImported.make({ skill: verdict.skill })]
    case "replaced":
      return [SkillImported.make({ skill: verdict.skill, previous: verdict.previous })]
    default:
      return []
  }
}
