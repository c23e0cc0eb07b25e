import * as Either from "effect/Either"
import { Refused, remedy } from "../../kernel/errors.js"
import { teamOf } from "../../kernel/origin.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { describeConflict } from "./admit.js"
import { SkillCreated, SkillEdited, SkillRemoved, SkillToggled } from "./events.js"
import { type NameIndex, Names } from "./names.js"
import { commandFor, type PreparedSkill, toSkill } from "./prepared-skill.js"
import type { Draft } from "./read/draft.js"
import { isReadOnly, type Skill } from "./skill.js"
import { isSwitchedOn } from "./tables.js"

/** The facts of a decision about one skill, and that skill once they hold. */
export interface Outcome {
  readonly skill: Skill
  readonly facts: ReadonlyArray<Fact>
}

type Decided<Code extends "name-taken" | "read-only" = "name-taken" | "read-only"> = Either.Either<
  Outcome,
  Refused<Code>
>

export const requireWritable = (skill: Skill): Either.Either<void, Refused<"read-only">> => {
  if (!isReadOnly(skill)) return Either.void
  const [{ name, plugin }, team] = [skill, teamOf(skill)]
  const owner = team ? `${team}, which you follow` : plugin && `plugin ${plugin.id}`
  return Either.left(
    new Refused({
      code: "read-only",
      message: `${name} ${owner ? `belongs to ${owner}, and changes only with it` : "is built in"}.`,
      facts: { name, plugin: plugin?.id, team },
      remedies: [remedy("make your own", "copy", { name, to: null }), remedy("switch it off", "disable", { name })],
    }),
  )
}

export const requireFree = (index: NameIndex, skill: Skill): Either.Either<void, Refused<"name-taken">> => {
  const conflict = new Names(index).conflict(skill.name, skill.command, skill)
  if (!conflict) return Either.void
  const message = `${describeConflict(conflict)}. Choose another name.`
  return Either.left(new Refused({ code: "name-taken", message, facts: { name: conflict.taken } }))
}

export const decideCreate = (index: NameIndex, prepared: PreparedSkill, now: string): Decided<"name-taken"> => {
  const skill = toSkill(prepared, { name: prepared.asked, command: commandFor(prepared.command, prepared.asked) }, now)
  return Either.map(requireFree(index, skill), () => ({ skill, facts: [SkillCreated.make({ skill })] }))
}

/** A copy's command is its own name, as the original still holds any command that it chose. */
export const decideCopy = (
  index: NameIndex,
  original: Skill,
  copy: PreparedSkill,
  now: string,
): Decided<"name-taken"> => {
  const skill = toSkill(copy, { name: copy.asked, command: original.command && `/${copy.asked}` }, now)
  return Either.map(requireFree(index, skill), () => ({
    skill,
    facts: [SkillCreated.make({ skill, copyOf: original.name })],
  }))
}

/**
 * `edited` is a new reading of the skill's files; another name in them renames the skill.
 * `before` is what its text asked for before the edit, which a conflict may have denied it.
 */
export const decideEdit = (
  index: NameIndex,
  previous: Skill,
  edited: PreparedSkill,
  now: string,
  before: Pick<Draft, "name" | "command">,
): Decided =>
  Either.gen(function* () {
    yield* requireWritable(previous)
    if (edited.digest === previous.digest) return { skill: previous, facts: [] }
    const name = edited.asked === before.name ? previous.name : edited.asked
    const wanted = commandFor(edited.command, name)
    // A skill that lost its command in a conflict still asks for it in its text.
    const lostCommand = previous.command === `/${previous.name}` && before.command === wanted
    const taken = new Names(index).conflict(name, wanted, previous)?.taken === wanted
    const command = lostCommand && taken ? `/${name}` : wanted
    const asked = previous.origin ? previous.asked : name
    const skill = { ...previous, name, asked, command, digest: edited.digest, card: edited.card, updatedAt: now }
    yield* requireFree(index, skill)
    return { skill, facts: [SkillEdited.make({ skill, previous })] }
  })

export const decideToggle = (catalog: Catalog, skill: Skill, enabled: boolean): ReadonlyArray<Fact> =>
  isSwitchedOn(catalog, skill) === enabled ? [] : [SkillToggled.make({ id: skill.id, name: skill.name, enabled })]

export const decideRemove = (catalog: Catalog, skill: Skill): Decided<"read-only"> =>
  Either.map(requireWritable(skill), () => ({
    skill,
    facts: [SkillRemoved.make({ skill, enabled: isSwitchedOn(catalog, skill) })],
  }))
