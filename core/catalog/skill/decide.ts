import * as Either from "effect/Either"
import { Refused } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { describeConflict, isReadOnly } from "./admit.js"
import { SkillCreated, SkillEdited, SkillRemoved, SkillToggled } from "./events.js"
import { Names } from "./names.js"
import { commandFor, type PreparedSkill, settle } from "./prepared-skill.js"
import type { Draft } from "./read/draft.js"
import type { Skill } from "./skill.js"
import { isSwitchedOn, skills } from "./tables.js"

/** The facts of a decision about one skill, and that skill once they hold. */
export interface Outcome {
  readonly skill: Skill
  readonly facts: ReadonlyArray<Fact>
}

type Decided = Either.Either<Outcome, Refused>

export const requireWritable = (skill: Skill): Either.Either<void, Refused> => {
  if (!isReadOnly(skill)) return Either.void
  const why = skill.plugin ? `belongs to plugin ${skill.plugin.id}, and changes only with it` : "is built in"
  const message = `${skill.name} ${why}. Make your own with "skillbook copy ${skill.name} NEW", or disable it.`
  return Either.left(new Refused({ code: "read-only", message }))
}

const requireFree = (catalog: Catalog, skill: Skill): Either.Either<void, Refused> => {
  const conflict = new Names(catalog.all(skills).values()).conflict(skill.name, skill.command, skill)
  return conflict
    ? Either.left(new Refused({ code: "name-taken", message: `${describeConflict(conflict)}. Choose another name.` }))
    : Either.void
}

export const decideCreate = (catalog: Catalog, prepared: PreparedSkill, now: string): Decided => {
  const skill = settle(prepared, { name: prepared.asked, command: commandFor(prepared.command, prepared.asked) }, now)
  return Either.map(requireFree(catalog, skill), () => ({ skill, facts: [SkillCreated.make({ skill })] }))
}

/** A copy answers to its own name, as the original still holds any command that it chose. */
export const decideCopy = (catalog: Catalog, original: Skill, copy: PreparedSkill, now: string): Decided => {
  const skill = settle(copy, { name: copy.asked, command: original.command && `/${copy.asked}` }, now)
  return Either.map(requireFree(catalog, skill), () => ({
    skill,
    facts: [SkillCreated.make({ skill, copyOf: original.name })],
  }))
}

/**
 * `edited` is a new reading of the skill's files; another name in them renames the skill.
 * `before` is what its text asked for before the edit, which a conflict may have denied it.
 */
export const decideEdit = (
  catalog: Catalog,
  previous: Skill,
  edited: PreparedSkill,
  now: string,
  before: Pick<Draft, "name" | "command">,
): Decided =>
  Either.gen(function* () {
    yield* requireWritable(previous)
    if (edited.digest === previous.digest) return { skill: previous, facts: [] }
    const name = edited.asked === before.name ? previous.name : edited.asked
    const wish = commandFor(edited.command, name)
    // A skill that once gave way on its command still asks for it in its text.
    const gaveWay = previous.command === `/${previous.name}` && before.command === wish
    const taken = new Names(catalog.all(skills).values()).conflict(name, wish, previous)?.taken === wish
    const command = gaveWay && taken ? `/${name}` : wish
    const asked = previous.origin ? previous.asked : name
    const skill = { ...previous, name, asked, command, digest: edited.digest, card: edited.card, updatedAt: now }
    yield* requireFree(catalog, skill)
    return { skill, facts: [SkillEdited.make({ skill, previous })] }
  })

export const decideToggle = (catalog: Catalog, skill: Skill, enabled: boolean): ReadonlyArray<Fact> =>
  isSwitchedOn(catalog, skill) === enabled ? [] : [SkillToggled.make({ id: skill.id, name: skill.name, enabled })]

export const decideRemove = (catalog: Catalog, skill: Skill): Decided =>
  Either.map(requireWritable(skill), () => ({
    skill,
    facts: [SkillRemoved.make({ skill, enabled: isSwitchedOn(catalog, skill) })],
  }))
