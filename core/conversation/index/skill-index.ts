import type { Card } from "../../catalog/skill/card.js"

export const DEFAULT_BUDGET = 16_000
const SHORTEST_DESCRIPTION = 100

const HEADING =
  "# Skills\nBefore a task that matches one of these skills, call load_skill with its name and follow the instructions it returns."

export interface IndexEntry {
  readonly name: string
  /** On one line. */
  readonly summary: string
}

export interface SkillIndex {
  readonly text: string
  readonly skills: ReadonlyArray<{ readonly name: string }>
  readonly omitted: number
}

export const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, " ").trim()

export const summaryOf = (card: Pick<Card, "description" | "whenToUse">) =>
  oneLine(`${card.description} ${card.whenToUse ?? ""}`)

/** How much of a summary stays at a given width. A character made of two code units is never split. */
const keptOf = (summary: string, width: number) => width + ((summary.codePointAt(width - 1) ?? 0) > 0xffff ? 1 : 0)

const lineOf = ({ name, summary }: IndexEntry, width: number) => {
  const kept = keptOf(summary, width)
  return `\n- ${name}: ${summary.length > kept + 1 ? `${summary.slice(0, kept)}…` : summary}`
}

/** The lines of a rendered index's entries, in order. */
export const entryLines = (text: string): ReadonlyArray<string> => text.match(/\n- .*/g) ?? []

/** The length of an entry's line, without making it. */
export const costOf = ({ name, summary }: IndexEntry, width = summary.length) =>
  "\n- : ".length + name.length + Math.min(summary.length, keptOf(summary, width) + 1)

const noticeOf = (omitted: number) =>
  omitted === 0 ? "" : `\n${omitted} more ${omitted === 1 ? "skill is" : "skills are"} not listed; use search_skills.`

const allFit = (entries: ReadonlyArray<IndexEntry>, room: number, width: number) => {
  let left = room
  for (const entry of entries) {
    left -= costOf(entry, width)
    if (left < 0) return false
  }
  return true
}

/** The greatest width, from the shortest allowed up, at which all the entries fit the room. */
const widthFor = (entries: ReadonlyArray<IndexEntry>, room: number) => {
  if (!allFit(entries, room, SHORTEST_DESCRIPTION)) return undefined
  let low = SHORTEST_DESCRIPTION
  let high = entries.reduce((longest, { summary }) => Math.max(longest, summary.length), low)
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (allFit(entries, room, middle)) low = middle
    else high = middle - 1
  }
  return low
}

/** As many of the best-ranked entries as fit, still in their given order. */
const bestFitting = <Entry extends IndexEntry>(
  entries: ReadonlyArray<Entry>,
  room: number,
  rankOf: (entry: Entry) => number,
) => {
  const ranked = entries.map((entry) => ({ entry, rank: rankOf(entry) })).sort((a, b) => b.rank - a.rank)
  const kept = new Set<IndexEntry>()
  let left = room
  for (const { entry } of ranked) {
    left -= costOf(entry, SHORTEST_DESCRIPTION)
    if (left < noticeOf(entries.length - kept.size - 1).length) break
    kept.add(entry)
  }
  return entries.filter((entry) => kept.has(entry))
}

/** Whether the budget forces skills out, which is the only time that their use matters. */
export const overflows = (entries: ReadonlyArray<IndexEntry>, budget: number) =>
  budget > 0 && !allFit(entries, budget - HEADING.length, SHORTEST_DESCRIPTION)

/**
 * The skills block, never longer than the budget (0 is no limit). Descriptions shorten first; then the entries of
 * lowest rank drop out. The rest keep their order, so the block changes as little as it can between calls.
 */
export const renderIndex = <Entry extends IndexEntry>(
  entries: ReadonlyArray<Entry>,
  budget: number,
  rankOf: (entry: Entry) => number,
): SkillIndex => {
  const limit = budget === 0 ? Number.POSITIVE_INFINITY : budget
  const width = widthFor(entries, limit - HEADING.length)
  const listed = width === undefined ? bestFitting(entries, limit - HEADING.length, rankOf) : entries
  const omitted = entries.length - listed.length
  const text =
    HEADING + listed.map((entry) => lineOf(entry, width ?? SHORTEST_DESCRIPTION)).join("") + noticeOf(omitted)
  return {
    text: entries.length > 0 && text.length <= limit ? text : "",
    skills: listed.map(({ name }) => ({ name })),
    omitted,
  }
}

/** The names alone, on one line: as many of the best-ranked as fit the budget (0 is no limit). */
export const renderNames: typeof renderIndex = (entries, budget, rankOf) => {
  const ending = (omitted: number) => (omitted === 0 ? "" : ` and ${omitted} more`)
  const ranked = entries.map((entry) => ({ name: entry.name, rank: rankOf(entry) })).sort((a, b) => b.rank - a.rank)
  const names: Array<string> = []
  let left = (budget || Number.POSITIVE_INFINITY) + ", ".length
  for (const { name } of ranked) {
    left -= ", ".length + name.length
    if (left < ending(entries.length - names.length - 1).length) break
    names.push(name)
  }
  const omitted = entries.length - names.length
  const text = names.length > 0 ? names.join(", ") + ending(omitted) : ""
  return { text, skills: names.map((name) => ({ name })), omitted }
}

export const renderSiteInstructions = (sites: ReadonlyArray<{ readonly pattern: string; readonly prompt: string }>) =>
  sites.length === 0
    ? ""
    : `# Site instructions\n${sites.map(({ pattern, prompt }) => `## ${pattern}\n${prompt.trim()}`).join("\n\n")}`
