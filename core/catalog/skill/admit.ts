import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Refused } from "../../kernel/errors.js"
import { sourceRef } from "../../kernel/origin.js"
import { count } from "../../kernel/text.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { SkillImported, SkillRenamedOnConflict } from "./events.js"
import { Names } from "./names.js"
import { commandFor, type Newcomer, settle } from "./prepared-skill.js"
import type { Skill } from "./skill.js"
import { skills } from "./tables.js"

export const OnConflict = Schema.Literal("error", "overwrite", "rename", "skip")
export type OnConflict = typeof OnConflict.Type

export interface Conflict {
  /** The name or slash command that is taken. */
  readonly taken: string
  readonly holder: Skill
}

/** What becomes of one newcomer. */
export type Verdict = { readonly newcomer: Newcomer; readonly conflict?: Conflict | undefined } & (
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
const lineage = ({ plugin, origin, kind, asked }: Skill | Newcomer) =>
  `${plugin ? `plugin ${plugin.id}` : origin && `source ${sourceRef(origin)}`}\n${kind}\n${asked}`

export const isReadOnly = (skill: Skill): boolean => skill.source === "plugin" || skill.source === "builtin"

/** The rules of names and conflicts. Skills choose before commands, and otherwise in the order given. */
export const admit = (catalog: Catalog, newcomers: ReadonlyArray<Newcomer>, terms: Terms): ReadonlyArray<Verdict> => {
  const { onConflict, now, outgoing = [] } = terms
  const present = catalog.all(skills)
  const names = new Names(present.values())
  const kin = new Map<string, Array<Skill>>()
  for (const skill of [...outgoing, ...[...present.values()].filter(({ plugin, origin }) => origin && !plugin)]) {
    kin.set(lineage(skill), [...(kin.get(lineage(skill)) ?? []), skill])
  }
  const arriving = new Set(newcomers.map(lineage))
  for (const skill of outgoing) if (!arriving.has(lineage(skill))) names.release(skill)
  const settled = new Set<string>()

  const place = (newcomer: Newcomer, name: string, command: string | null, previous?: Skill) => {
    const skill = settle(newcomer, { name, command }, now, previous)
    if (previous) names.release(previous)
    names.take(skill)
    settled.add(skill.id)
    return skill
  }

  const replace = (newcomer: Newcomer, previous: Skill, conflict?: Conflict): Verdict => {
    const wish = commandFor(newcomer.command, previous.name)
    const rival = names.conflict(previous.name, wish, previous)
    // An upgrade cannot be asked about each command, so it keeps the one it had.
    if (rival && conflict) return { outcome: "refused", newcomer, conflict: rival }
    const skill = place(newcomer, previous.name, rival ? previous.command : wish, previous)
    return { outcome: "replaced", newcomer, skill, previous, conflict }
  }

  const judge = (newcomer: Newcomer): Verdict => {
    const earlier = (kin.get(lineage(newcomer)) ?? []).filter(({ id }) => !settled.has(id))
    const same = earlier.find(({ upstream }) => upstream === newcomer.digest)
    const former = same ?? earlier.find(({ plugin }) => plugin?.path === newcomer.plugin?.path) ?? earlier[0]
    if (former?.plugin) return replace(newcomer, former)
    if (same && (same.digest === newcomer.digest || onConflict !== "overwrite")) {
      settled.add(same.id)
      return { outcome: "unchanged", newcomer, skill: same }
    }

    const wish = commandFor(newcomer.command, newcomer.asked)
    const conflict =
      former && onConflict === "overwrite"
        ? { taken: former.name, holder: former }
        : names.conflict(newcomer.asked, wish)
    if (!conflict) return { outcome: "added", newcomer, skill: place(newcomer, newcomer.asked, wish) }

    const { holder } = conflict
    const besideOwnSkill = newcomer.kind === "command" && newcomer.plugin && holder.plugin?.id === newcomer.plugin.id
    if (onConflict === "rename" || besideOwnSkill) {
      const { name, command } = names.free(newcomer)
      return { outcome: "renamed", newcomer, skill: place(newcomer, name, command), conflict }
    }
    if (
      onConflict === "overwrite" &&
      conflict.taken === holder.name &&
      !isReadOnly(holder) &&
      !settled.has(holder.id)
    ) {
      return replace(newcomer, holder, conflict)
    }
    return { outcome: onConflict === "skip" ? "skipped" : "refused", newcomer, conflict }
  }

  const isCommand = (newcomer: Newcomer) => Number(newcomer.kind === "command")
  return newcomers.toSorted((a, b) => isCommand(a) - isCommand(b)).map(judge)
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
      ? [{ subject: verdict.newcomer.asked, note: describeConflict(verdict.conflict) }]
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
