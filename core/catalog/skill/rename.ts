import { bytesOf, textOf } from "../../kernel/text.js"
import { fencesOf } from "./read/body.js"

const key = String.raw`(?:name|"name"|'name')[ \t]*:(?!//)`
const anyKey = String.raw`[^\s#:-][^\s:]*[ \t]*:(?!//)|[^\s#-][^\r\n]*:[ \t\r\n]`
const visible = String.raw`[^ \t\r\n#]`
const quoted = String.raw`"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\r\n]|'')*'`

/** Other tools' YAML readers would take these for a number, a date, a boolean or nothing. */
const needsQuotes = /^(?:[\d-]+|\d+e-?\d+|0[box][\da-f]+|true|false|null|yes|no|on|off|y|n)$/

const spelled = (name: string, replaced: string) => {
  const quote = /^["']/.exec(replaced)?.[0] ?? (needsQuotes.test(name) ? '"' : "")
  return quote + name + quote
}

/** Frontmatter written as `{name: ..., description: ...}`. */
const inBraces = (fields: string, name: string) => {
  const field = new RegExp(String.raw`${quoted}(?![ \t]*:)|(?<=[{,])(\s*${key}\s*)(${quoted}|[^,}\r\n]*)|[{}]`, "g")
  let depth = 0
  for (const { 0: token, 1: head, 2: value = "", index } of fields.matchAll(field)) {
    if (token === "{") depth++
    else if (token === "}") depth--
    else if (head && depth === 1) {
      return fields.slice(0, index) + head + spelled(name, value) + fields.slice(index + token.length)
    }
  }
  return fields.replace("{", () => `{ name: ${spelled(name, "")},`)
}

/** Undefined if no line at this indent sets the name. Its value runs on until the next line with a key. */
const inLines = (fields: string, name: string, indent: string) => {
  const value = String.raw`(?:${quoted})(?=[ \t]*[#\r\n])|(?:${visible}(?:[ \t]*${visible}|#)*)?`
  const runsOn = String.raw`${indent}(?:[ \t]+|(?!${anyKey}))${visible}[^\r\n]*`
  const continued = String.raw`(?:(?:[ \t]*(?:#[^\r\n]*)?[\r\n])+${runsOn})*`
  const field = new RegExp(String.raw`^(${indent}${key})([ \t]*)(${value})([ \t]*#[^\r\n]*)?${continued}`, "m")
  if (!field.test(fields)) return undefined
  return fields.replace(
    field,
    (_, head: string, gap: string, old: string, comment = "") =>
      `${head}${gap || " "}${spelled(name, old)}${comment.startsWith("#") ? " " : ""}${comment}`,
  )
}

/** The first fields may be indented, by design or by an accidental space, and are top-level all the same. */
const inBlock = (fields: string, name: string, indent: string, newline: string) => {
  const margin = new RegExp(`^(?=${anyKey})`, "m").exec(fields)?.index ?? fields.length
  const [indented, rest] = [fields.slice(0, margin), fields.slice(margin)]
  const renamed = indent && inLines(indented, name, indent)
  if (renamed) return renamed + rest
  const line = `name: ${spelled(name, "")}${newline}`
  return indent && !rest ? indent + line + indented : indented + (inLines(rest, name, "") ?? line + rest)
}

/** A SKILL.md under another name. Every byte outside that one value stays as it was. */
export const withName = (bytes: Uint8Array, name: string): Uint8Array => {
  const text = textOf(bytes, { keepBom: true })
  const newline = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n"
  const fences = fencesOf(text)
  if (!fences) {
    const frontmatter = ["---", `name: ${spelled(name, "")}`, "---", ""].join(newline)
    return bytesOf(text.replace(/^\ufeff?/, (mark) => mark + frontmatter))
  }
  const fields = text.slice(fences.start, fences.end)
  const [, indent = "", first] = /^( *)([^\s#])/m.exec(fields) ?? []
  // After an unmatched brace, fields still follow one another without commas.
  const isFlow = first === "{" && !/[^,{\s][ \t]*[\r\n]+["']?\w[\w-]*["']?[ \t]*:/.test(fields)
  const renamed = isFlow ? inBraces(fields, name) : inBlock(fields, name, indent, newline)
  return bytesOf(text.slice(0, fences.start) + renamed + text.slice(fences.end))
}
