import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Refused } from "../../kernel/errors.js"
import { sourceRef } from "../../kernel/origin.js"
import { count } from "../../kernel/text.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { SkillImported, SkillRenamedOnConflict } from "./events.js"
import { Names } from "./names.js"
import { commandFor, type PreparedSkill, settle } from "./prepared-skill.js"
import type { Skill } from "./skill.js"
import { skills } from "./tables.js"

export const OnConflict = Schema.Literal("error", "overwrite", "rename", "skip")
export type OnConflict = typeof OnConflict.Type

export interface Conflict {
  /** The name or slash command that is taken. */
  readonly taken: string
  readonly holder: Skill
}

/** What becomes of one prepared. */
export type Verdict = { readonly prepared: PreparedSkill; readonly conflict?: Conflict | undefined } & (
  | { readonly outcome: "added" | "renamed" | "unchanged"; readonly skill: Skill }
  | { readonly outcome: "replaced"; readonly skill: Skill; readonly previous: Skill }
  | { readonly outcome: "skipped" | "refused"; readonly conflict: Conflict }
)

export interface Terms {
  readonly onConflict: OnConflict
  readonly now: string
  /** The skills of plugins being upgraded. Each gives its id and name to its successor, or else frees them. */
  readonly outgoing?: ReadonlyArray<Skill>
}

/** The same skill over time: one name from one place, or from one plugin. */
const lineage = ({ plugin, origin, kind, asked }: Skill | PreparedSkill) =>
  `${plugin ? `plugin ${plugin.id}` : origin && `source ${sourceRef(origin)}`}\n${kind}\n${asked}`

export const isReadOnly = (skill: Skill): boolean => skill.source === "plugin" || skill.source === "builtin"

/** The rules of names and conflicts. Skills choose before commands, and otherwise in the order given. */
export const admit = (
  catalog: Catalog,
  arriving: ReadonlyArray<PreparedSkill>,
  terms: Terms,
): ReadonlyArray<Verdict> => {
  const { onConflict, now, outgoing = [] } = terms
  const present = catalog.all(skills)
  const names = new Names(present.values())
  const kin = new Map<string, Array<Skill>>()
  for (const skill of [...outgoing, ...[...present.values()].filter(({ plugin, origin }) => origin && !plugin)]) {
    kin.set(lineage(skill), [...(kin.get(lineage(skill)) ?? []), skill])
  }
  const lineages = new Set(arriving.map(lineage))
  for (const skill of outgoing) if (!lineages.has(lineage(skill))) names.release(skill)
  const settled = new Set<string>()

  const place = (prepared: PreparedSkill, name: string, command: string | null, previous?: Skill) => {
    const skill = settle(prepared, { name, command }, now, previous)
    if (previous) names.release(previous)
    names.take(skill)
    settled.add(skill.id)
    return skill
  }

  const replace = (prepared: PreparedSkill, previous: Skill, conflict?: Conflict): Verdict => {
    const wish = commandFor(prepared.command, previous.name)
    const rival = names.conflict(previous.name, wish, previous)
    // An upgrade cannot be asked about each command, so it keeps the one it had.
    if (rival && conflict) return { outcome: "refused", prepared, conflict: rival }
    const skill = place(prepared, previous.name, rival ? previous.command : wish, previous)
    return { outcome: "replaced", prepared, skill, previous, conflict }
  }

  const judge = (prepared: PreparedSkill): Verdict => {
    const earlier = (kin.get(lineage(prepared)) ?? []).filter(({ id }) => !settled.has(id))
    const same = earlier.find(({ upstream }) => upstream === prepared.digest)
    const former = same ?? earlier.find(({ plugin }) => plugin?.path === prepared.plugin?.path) ?? earlier[0]
    if (former?.plugin) return replace(prepared, former)
    if (same && (same.digest === prepared.digest || onConflict !== "overwrite")) {
      settled.add(same.id)
      return { outcome: "unchanged", prepared, skill: same }
    }

    const wish = commandFor(prepared.command, prepared.asked)
    const conflict =
      former && onConflict === "overwrite"
        ? { taken: former.name, holder: former }
        : names.conflict(prepared.asked, wish)
    if (!conflict) return { outcome: "added", prepared, skill: place(prepared, prepared.asked, wish) }

    const { holder } = conflict
    const besideOwnSkill = prepared.kind === "command" && prepared.plugin && holder.plugin?.id === prepared.plugin.id
    if (onConflict === "rename" || besideOwnSkill) {
      const { name, command } = names.free(prepared)
      return { outcome: "renamed", prepared, skill: place(prepared, name, command), conflict }
    }
    if (
      onConflict === "overwrite" &&
      conflict.taken === holder.name &&
      !isReadOnly(holder) &&
      !settled.has(holder.id)
    ) {
      return replace(prepared, holder, conflict)
    }
    return { outcome: onConflict === "skip" ? "skipped" : "refused", prepared, conflict }
  }

  const isCommand = (prepared: PreparedSkill) => Number(prepared.kind === "command")
  return arriving.toSorted((a, b) => isCommand(a) - isCommand(b)).map(judge)
}

export const describeConflict = ({ taken, holder }: Conflict): string => {
  const whose = holder.plugin ? `of plugin ${holder.plugin.id}` : holder.origin && `from ${sourceRef(holder.origin)}`
  const what = taken === holder.name ? `a ${holder.kind === "command" ? "command" : "skill"}` : holder.name
  return `${taken} is taken by ${what} ${whose ?? (holder.source === "builtin" ? "that is built in" : "of your own")}`
}

/** Fails with every conflict that the terms left open. */
export const refuseConflicts = (
  verdicts: ReadonlyArray<Verdict>,
  onConflict: OnConflict,
): Either.Either<void, Refused> => {
  const details = verdicts.flatMap((verdict) =>
    verdict.outcome === "refused"
      ? [{ subject: verdict.prepared.asked, note: describeConflict(verdict.conflict) }]
      : [],
  )
  if (details.length === 0) return Either.void
  const what = details.length === 1 ? details[0]?.note : `${count(details.length, "name")} are taken`
  const way =
    onConflict === "overwrite"
      ? "Overwriting never replaces a read-only skill, one from the same add, or another skill's command. Use --on-conflict rename or skip."
      : "Choose with --on-conflict overwrite, rename or skip."
  return Either.left(new Refused({ code: "name-taken", message: `${what}.\n${way} Nothing was installed.`, details }))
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
