// Advice on a SKILL.md that is valid as it stands. Only `validate` gives it: it is of no use to someone who installs.
import { distance } from "fastest-levenshtein"
import { bodyOf, fencesOf, lineAt } from "../../catalog/skill/read/body.js"
import type { Fields } from "../../catalog/skill/read/field.js"
import type { Report } from "../../catalog/skill/read/problem.js"
import { count } from "../../kernel/text.js"
import { specFields } from "./spec.js"

/** Those that an agent acts on. A near miss of one is silently ignored. */
const actedOn = [
  ...specFields,
  ...["when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "disallowed-tools"],
  ...["model", "effort", "context", "agent", "hooks", "paths", "shell", "panelot"],
]

/** Fields and ordinary words that are close to one of those, and are meant as they are. */
const lookalikes = new Set(["agents", "models", "mode", "modes", "content", "contexts", "path", "books", "names"])

const squashed = (key: string) => key.toLowerCase().replace(/[-_ ]/g, "")
const letters = (word: string) => [...word].sort().join("")

const isNear = (written: string, known: string) => {
  const edits = distance(written, known)
  // In a short word, one other letter makes another word: `game` is no misspelling of `name`.
  if (known.length < 7)
    return edits <= 2 && (letters(written) === letters(known) || (edits === 1 && written.length !== known.length))
  return edits <= 2
}

const reportMisspeltFields = (fields: Fields, report: Report) => {
  for (const { key, line } of fields.values()) {
    if (actedOn.includes(key) || lookalikes.has(key)) continue
    const meant = actedOn.find((known) => !fields.has(known) && isNear(squashed(key), squashed(known)))
    if (meant) report.warning("misspelt-field", line, `Agents ignore the field "${key}". Did you mean "${meant}"?`)
  }
}

const FEWEST_WORDS = 6

/** Scripts without spaces have about two characters to a word. */
const wordsIn = (text: string) =>
  text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[^\s\p{sc=Han}]+/gu)?.length ?? 0

const reportThinDescription = (fields: Fields, report: Report) => {
  const description = fields.get("description")
  if (!description?.text.trim() || fields.get("disable-model-invocation")?.value === true) return
  const words = wordsIn(`${description.text} ${fields.get("when_to_use")?.text ?? ""}`)
  if (words >= FEWEST_WORDS) return
  report.warning(
    "thin-description",
    description.line,
    `A model picks a skill by its description, and this has ${count(words, "word")}. Say what it does and when to use it.`,
  )
}

const MOST_LINES = 500
const MOST_CHARACTERS = 40_000

const reportLongBody = (text: string, report: Report) => {
  const body = bodyOf(text).trimEnd()
  const lines = lineAt(body, body.length)
  if (lines <= MOST_LINES && body.length <= MOST_CHARACTERS) return
  const [size, most, unit] =
    lines > MOST_LINES ? [lines, MOST_LINES, "line"] : [body.length, MOST_CHARACTERS, "character"]
  report.warning(
    "long-body",
    lineAt(text, fencesOf(text)?.body ?? 0),
    `The body has ${count(size, unit)}, and a model reads all of it at each use. Keep to ${count(most, unit)}, and move detail into files beside it.`,
  )
}

export const lintEntry = (text: string, fields: Fields, report: Report): void => {
  reportMisspeltFields(fields, report)
  reportThinDescription(fields, report)
  reportLongBody(text, report)
}
