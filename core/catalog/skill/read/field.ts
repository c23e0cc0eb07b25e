import type { Report } from "./problem.js"

/** A top-level entry of the frontmatter. */
export interface Field {
  readonly key: string
  /** JSON data. A number that would not print as it was written, such as `007` or `1.10`, is text. */
  readonly value: unknown
  /** The value for a field that must be text: a string as YAML reads it, anything else as it was written. */
  readonly text: string
  readonly line: number
  /** The line of something nested in the value, or of the nearest thing around it. */
  readonly lineOf?: (path: ReadonlyArray<string | number>) => number
  /** Set where the value was not valid YAML and was taken as plain text. */
  readonly salvaged?: boolean
}

export type Fields = ReadonlyMap<string, Field>

/** Lines of a value as one line of text. */
export const unwrapped = (written: string): string =>
  written
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "")
    .join(" ")

/** A switch, however people spell one. Undefined if it is absent or is no switch. */
export const switchOf = (value: unknown, key: string, line: number, report: Report): boolean | undefined => {
  if (value === undefined || value === null) return undefined
  const word = typeof value === "object" ? "" : String(value).trim()
  if (/^(?:true|yes|on|1)$/i.test(word)) return true
  if (/^(?:false|no|off|0)$/i.test(word)) return false
  report.warning("ignored-field", line, `${key} is ignored, as it is neither true nor false.`)
  return undefined
}

/** A list, or words between commas or spaces. Brackets keep `Bash(git add:*)` whole. */
export const wordsOf = (field: Field | undefined): ReadonlyArray<string> => {
  if (Array.isArray(field?.value)) return field.value.flatMap((item) => (typeof item === "object" ? [] : String(item)))
  const text = typeof field?.value === "string" ? field.value.replace(/^\[(.*)\]$/, "$1") : ""
  return text.match(/(?:[^\s,(]|\([^)]*\)?)+/g) ?? []
}
