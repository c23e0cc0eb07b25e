// Finds the skills that are one skill although their ids differ.
import * as Effect from "effect/Effect"
import { distanceFrom } from "../../files/merge.js"
import { sourceRef } from "../../kernel/origin.js"
import type { Content } from "../content.js"
import { isUnrecorded } from "../snapshot/from-files.js"
import type { SkillEntry } from "../snapshot/snapshot.js"

type Skills = ReadonlyArray<SkillEntry>

const notIn = (skills: Skills, ...others: ReadonlyArray<Skills>) => {
  const ids = new Set(others.flat().map(({ id }) => id))
  return skills.filter(({ id }) => !ids.has(id))
}

/** The old line of its name, and the new one. */
const RENAME_DISTANCE = 2

/** A folder that was renamed by hand, or that lost its record, gets back the record that it had in the base. */
export const withRecordsOf = Effect.fnUntraced(function* (base: Skills, theirs: Skills, content: Content) {
  const gone = new Set(notIn(base, theirs))
  const found = new Map<SkillEntry, SkillEntry>()
  const names = new Set(theirs.map(({ name }) => name))
  for (const skill of gone.size > 0 ? notIn(theirs, base).filter(isUnrecorded) : []) {
    let former = [...gone].find(({ name }) => name === skill.name)
    for (const other of former ? [] : [...gone].filter(({ name }) => !names.has(name))) {
      const distance = distanceFrom(yield* content.read(skill.digest, skill.name))
      if (!former && distance(yield* content.read(other.digest, other.name)) <= RENAME_DISTANCE) former = other
    }
    if (!former) continue
    gone.delete(former)
    found.set(skill, { ...former, name: skill.name, digest: skill.digest })
  }
  return theirs.map((skill) => found.get(skill) ?? skill)
})

/** From the surest sign to the least. */
const signs: ReadonlyArray<(skill: SkillEntry) => string | undefined> = [
  ({ name, digest }) => `${name} ${digest}`,
  ({ origin, digest }) => origin && `${sourceRef(origin)} ${digest}`,
  ({ origin, name, asked = name }) =>
    origin && origin.kind !== "upload" ? `${sourceRef(origin)} ${asked}` : undefined,
  ({ name }) => name,
]

/** Pairs the skills that each side added by itself. Gives their id for each id of mine. */
export const matchAdded = (base: Skills, mine: Skills, theirs: Skills): ReadonlyMap<string, string> => {
  const [own, others] = [new Set(notIn(mine, base, theirs)), new Set(notIn(theirs, base, mine))]
  const ids = new Map<string, string>()
  for (const signOf of signs) {
    const bySign = new Map(Array.from(others, (skill) => [signOf(skill), skill]))
    bySign.delete(undefined)
    for (const skill of own) {
      const match = bySign.get(signOf(skill))
      if (!match || !others.delete(match)) continue
      own.delete(skill)
      ids.set(skill.id, match.id)
    }
  }
  return ids
}
