import * as Schema from "effect/Schema"
import { describeOrigin } from "../../kernel/origin.js"
import type { Description, Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import type { Write } from "../../ledger/rows/table.js"
import { accepted, accepting } from "../accepted.js"
import { Skill, SkillId } from "./skill.js"
import { skillSwitches, skills } from "./tables.js"

const revision = Schema.Struct({ skill: Skill, previous: Skill })
const withSwitch = Schema.Struct({ skill: Skill, enabled: Schema.Boolean })
type Revision = typeof revision.Type

export const skillArrives = (skill: Skill, enabled: boolean): ReadonlyArray<Write> => [
  skills.put(skill.id, skill),
  skillSwitches.put(skill.id, enabled),
]

export const skillLeaves = ({ id }: Skill): ReadonlyArray<Write> => [skills.remove(id), skillSwitches.remove(id)]

const revert = ({ skill, previous }: Revision): Opposite => [SkillReverted.make({ skill: previous, previous: skill })]

const about = (summary: string, ...skills: ReadonlyArray<Skill | undefined>): Description => ({
  summary,
  names: [...new Set(skills.flatMap((skill) => (skill ? [skill.name] : [])))],
})

const formerly = ({ skill, previous }: Revision) => (skill.name === previous.name ? "" : ` (was ${previous.name})`)

const arrival = ({ origin }: Skill, previous: Skill | undefined) => {
  if (!previous) return "added"
  return origin && origin.kind !== "upload" && origin.location === previous.origin?.location ? "updated" : "overwrote"
}

/** With `previous`, it overwrote that version. */
export const SkillImported = defineEvent(
  "SkillImported",
  Schema.Struct({ skill: Skill, previous: Schema.optional(Skill), accepted }),
)({
  scope: "library",
  undoAccess: "write",
  project: ({ skill, previous }) => (previous ? [skills.put(skill.id, skill)] : skillArrives(skill, true)),
  opposite: ({ skill, previous }) =>
    previous ? revert({ skill, previous }) : [SkillRemoved.make({ skill, enabled: true })],
  describe: ({ skill, previous, accepted }) => {
    if (skill.origin && skill.digest === previous?.digest && arrival(skill, previous) !== "updated")
      return about(`gave ${skill.name} the source ${describeOrigin(skill.origin)}`, skill)
    const from = skill.origin ? ` from ${describeOrigin(skill.origin)}` : ""
    const scripts = skill.scripts ? `, scripts ${skill.scripts === "keep" ? "kept" : "dropped"}` : ""
    return about(`${arrival(skill, previous)} ${skill.name}${from}${scripts}${accepting(accepted)}`, skill, previous)
  },
})

export const SkillRenamedOnConflict = defineEvent(
  "SkillRenamedOnConflict",
  Schema.Struct({ id: SkillId, from: Schema.String, to: Schema.String }),
)({
  scope: "library",
  undoAccess: "write",
  project: () => [],
  opposite: () => [],
  describe: ({ from, to }) => ({ summary: `named the new ${from} ${to}, as ${from} was taken`, names: [to] }),
  concerns: ({ id }) => [id],
})

export const SkillCreated = defineEvent(
  "SkillCreated",
  Schema.Struct({ skill: Skill, copyOf: Schema.optional(Schema.String) }),
)({
  scope: "library",
  undoAccess: "write",
  project: ({ skill }) => skillArrives(skill, true),
  opposite: ({ skill }) => [SkillRemoved.make({ skill, enabled: true })],
  describe: ({ skill, copyOf }) => about(copyOf ? `copied ${copyOf} to ${skill.name}` : `created ${skill.name}`, skill),
  copies: ({ copyOf }) => copyOf,
})

export const SkillEdited = defineEvent(
  "SkillEdited",
  revision,
)({
  scope: "library",
  undoAccess: "write",
  project: ({ skill }) => [skills.put(skill.id, skill)],
  opposite: revert,
  describe: (data) => about(`edited ${data.skill.name}${formerly(data)}`, data.skill, data.previous),
})

/** An earlier version is the current one again. */
export const SkillReverted = defineEvent(
  "SkillReverted",
  revision,
)({
  scope: "library",
  undoAccess: "write",
  project: ({ skill }) => [skills.put(skill.id, skill)],
  opposite: revert,
  describe: (data) =>
    about(`put back an earlier version of ${data.skill.name}${formerly(data)}`, data.skill, data.previous),
})

export const SkillToggled = defineEvent(
  "SkillToggled",
  Schema.Struct({ id: SkillId, name: Schema.String, enabled: Schema.Boolean }),
)({
  scope: "library",
  undoAccess: "write",
  skipsReview: ({ enabled }) => !enabled,
  project: ({ id, enabled }) => [skillSwitches.put(id, enabled)],
  opposite: (data): Opposite => [SkillToggled.make({ ...data, enabled: !data.enabled })],
  describe: ({ name, enabled }) => ({ summary: `${enabled ? "enabled" : "disabled"} ${name}`, names: [name] }),
})

export const SkillRemoved = defineEvent(
  "SkillRemoved",
  withSwitch,
)({
  scope: "library",
  undoAccess: "write",
  skipsReview: () => true,
  project: ({ skill }) => skillLeaves(skill),
  opposite: (data): Opposite => [SkillRestored.make(data)],
  describe: ({ skill }) => about(`removed ${skill.name}`, skill),
})

/** A removed skill is back. */
export const SkillRestored = defineEvent(
  "SkillRestored",
  withSwitch,
)({
  scope: "library",
  undoAccess: "write",
  project: ({ skill, enabled }) => skillArrives(skill, enabled),
  opposite: (data): Opposite => [SkillRemoved.make(data)],
  describe: ({ skill }) => about(`brought back ${skill.name}`, skill),
})
