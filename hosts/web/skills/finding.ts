import type { SkillSummary } from "../../../core/catalog/skill/summary.js"
import type { Match } from "../../../core/conversation/search/match.js"
import { FIELDS } from "../../../core/conversation/search/reason.js"
import { call } from "../backend/library.js"
import { useRead } from "../backend/query.js"
import { useSettled } from "../ui/settled.js"
import { words } from "./text.js"

export interface Found {
  readonly query: string
  /** By id, best first. */
  readonly hits: ReadonlyMap<string, ReadonlyArray<Match>>
}

/** The library's own search. `data` is undefined without words, and says which words it answers, as it may lag. */
export const useSearch = (typed: string) => {
  const query = useSettled(typed.trim(), 120)
  const answer = useRead(query, async (): Promise<Found | undefined> => {
    if (query === "") return undefined
    const results = await call("search", { query, all: true, limit: 0 })
    return { query, hits: new Map(results.map(({ id, matched }) => [id, matched])) }
  })
  return typed.trim() === "" ? {} : answer
}

export interface Row {
  readonly skill: SkillSummary
  readonly matched?: ReadonlyArray<Match>
}

/**
 * What was found, best first. The search knows only words, so after its results come the skills whose names hold the
 * typed letters, and those of a plugin that is named.
 */
export const rowsFor = (skills: ReadonlyArray<SkillSummary>, found: Found | undefined): ReadonlyArray<Row> => {
  if (!found) return skills.map((skill) => ({ skill }))
  const [byId, letters] = [
    new Map(skills.map((skill) => [skill.id, skill])),
    found.query.toLowerCase().replace(/^\//, ""),
  ]
  const ranked = [...found.hits].flatMap(([id, matched]) => {
    const skill = byId.get(id)
    return skill ? [{ skill, matched }] : []
  })
  const isNamed = ({ name, plugin }: SkillSummary) => name.includes(letters) || plugin === letters
  const others = skills.filter((skill) => !found.hits.has(skill.id) && isNamed(skill))
  return [...ranked, ...others.map((skill) => ({ skill, matched: [{ word: letters, fields: ["name" as const] }] }))]
}

/** Such as "Name: sql · Text: faster". A word is said of the first field that has it. */
export const reasonFor = (matched: ReadonlyArray<Match>) =>
  FIELDS.flatMap((field) => {
    const found = matched.flatMap(({ word, fields }) => (fields[0] === field ? [word] : []))
    return found.length > 0 ? [words().matchedIn[field](found.join(", "))] : []
  }).join(" · ")
