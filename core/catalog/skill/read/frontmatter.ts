import * as Either from "effect/Either"
import { withUnixLines } from "./body.js"
import { type Field, type Fields, unwrapped } from "./field.js"
import type { Problem, Report } from "./problem.js"
import { simpleFields } from "./simple-fields.js"
import { type Parsed, yamlFields } from "./yaml-fields.js"

export const maxFrontmatterBytes = 32 * 1024

/** Each entry of broken frontmatter costs a parse of its own. */
const maxSalvaged = 200

const word = String.raw`[\p{L}_][\p{L}\p{N}_.-]*`
const keyed = String.raw`(?:${word}|"${word}"|'${word}')[ \t]*:(?!//)`
const startsWithKey = new RegExp(`^${keyed}`, "u")
const beforeKey = new RegExp(`(?<=\\n)(?=${keyed})`, "u")

/** Reads each top-level entry by itself, so that one that is not YAML costs no other. */
const entryByEntry = (source: string, firstLine: number, complain: Report["error"], lenient: boolean) => {
  let next = firstLine
  return source.split(beforeKey).map((entry): Parsed => {
    const line = next
    next += entry.split("\n").length - 1
    const parsed = yamlFields(entry, line)
    if (Either.isRight(parsed)) return parsed.right
    const head = startsWithKey.exec(entry)?.[0]
    if (head === undefined) {
      complain("invalid-yaml", parsed.left.line, `This is not a field (${parsed.left.reason}). Write it as key: value.`)
      return { fields: [], cutOff: [] }
    }
    const key = head.replace(/["':\s]/g, "")
    const outcome = lenient ? ", so it is read as plain text" : ""
    const advice = "Put text in quotes, and indent with spaces."
    complain("invalid-yaml", parsed.left.line, `${key} is not valid YAML (${parsed.left.reason})${outcome}. ${advice}`)
    const written = entry.slice(head.length).replace(/\n#.*/g, "")
    // A name is one line, so an extra line below it is no part of it.
    const text = unwrapped(key === "name" ? written.replace(/(\S.*)\n[\s\S]*/, "$1") : written)
    return { fields: [{ key, value: text, text, line, salvaged: true }], cutOff: [] }
  })
}

/** The fields of frontmatter that starts on `firstLine`. What is not valid YAML is reported as `invalid`. */
export const readFields = (yaml: string, firstLine: number, invalid: Problem["severity"], report: Report): Fields => {
  const source = withUnixLines(yaml)
  const simple = simpleFields(source, firstLine)
  const whole = simple ? Either.right({ fields: simple, cutOff: [] }) : yamlFields(source, firstLine)
  if (Either.isLeft(whole) && source.split(beforeKey).length > maxSalvaged) {
    report.error("invalid-yaml", whole.left.line, `This is not valid YAML (${whole.left.reason}). Fix it.`)
    return new Map()
  }
  const parts = Either.isRight(whole)
    ? [whole.right]
    : entryByEntry(source, firstLine, report[invalid], invalid === "warning")

  for (const { line, comment } of parts.flatMap((part) => part.cutOff)) {
    report.warning(
      "cut-by-comment",
      line,
      `YAML takes ${comment} and what follows for a comment. Quote the value to keep it.`,
    )
  }
  const fields = new Map<string, Field>()
  for (const field of parts.flatMap((part) => part.fields)) {
    const first = fields.get(field.key)
    if (!first) fields.set(field.key, field)
    else
      report[invalid](
        "repeated-field",
        field.line,
        `${field.key} is already set on line ${first.line}, and that one counts. Remove one.`,
      )
  }
  return fields
}
