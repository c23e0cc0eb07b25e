import type { Field } from "./field.js"

const keyed = /^([a-z][\w-]{0,99}):(?: +|$)(.*)$/i
const oddCharacter = /[^\n -~\u00a1-\u167f\u2010-\u2027\u2030-\u205e\u2070-\u2fff\u3001-\ufefe\uff00-\ufffd]/
const notText = /^(?:true|false|null)$/i

const scalar = (written: string) => {
  if (/^"[^"\\]*"$|^'[^']*'$/.test(written)) return written.slice(1, -1)
  if (/^\d+\.\d+\.\d+$/.test(written)) return written
  const plain = /^[a-z<(/\u00a1-\uffff]/i.test(written) && !/: |:$| #| $/.test(written) && !notText.test(written)
  return plain ? written : undefined
}

const entryValue = (written: string, below: ReadonlyArray<string>) => {
  if (below.length === 0) return written === "true" ? true : written === "false" ? false : scalar(written)
  const lines = below.map((line) => line.slice(2))
  if (written === "") {
    const items = lines.map((line) => (line.startsWith("- ") ? scalar(line.slice(2)) : undefined))
    return items.includes(undefined) ? undefined : items
  }
  if (!/^[|>]-?$/.test(written) || lines.some((line) => !/^\S/.test(line))) return undefined
  return lines.join(written.startsWith("|") ? "\n" : " ") + (written.endsWith("-") ? "" : "\n")
}

/**
 * Reads the few shapes that most frontmatter is made of, and gives up on anything else. With the YAML parser alone,
 * adding 1,000 skills takes about 30% more CPU. A property holds this to the same answers.
 */
export const simpleFields = (source: string, firstLine: number): Array<Field> | undefined => {
  if (oddCharacter.test(source) || !source.endsWith("\n")) return undefined
  const fields: Array<Field> = []
  let line = firstLine
  for (const entry of source.slice(0, -1).split(/\n(?! {2})/)) {
    const [head = "", ...below] = entry.split("\n")
    const [, key, written = ""] = keyed.exec(head) ?? []
    const value = entryValue(written, below)
    if (key === undefined || notText.test(key) || value === undefined) return undefined
    const text = Array.isArray(value) ? below.map((item) => item.trim()).join(" ") : String(value)
    fields.push({ key, value, text, line })
    line += 1 + below.length
  }
  return fields
}
