// What skills-ref, the reference validator of agentskills.io, refuses beyond the name and description that the reader
// checks. It is kept out of the reader, as MCP's Skills extension serves skills that have other fields.
import { isObject, isRecord } from "effect/Predicate"
import { isCollection, parseDocument, visit } from "yaml"
import { fencesOf, lineAt } from "../../catalog/skill/read/body.js"
import type { Fields } from "../../catalog/skill/read/field.js"
import { lintSkill } from "../../catalog/skill/read/lint.js"
import { isError, type Report } from "../../catalog/skill/read/problem.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { bytesOf, textOf } from "../../kernel/text.js"

export const specFields = ["name", "description", "license", "allowed-tools", "metadata", "compatibility"]

const lengthOf = (text: string) => [...text].length

const reportFields = (fields: Fields, report: Report) => {
  for (const { key, value, text, line } of fields.values()) {
    const refuse = (code: string, message: string) => report.error(code, line, message)
    if (!specFields.includes(key))
      refuse("unknown-field", `The spec has no field "${key}". Remove it, or move it under "metadata".`)
    if (key === "name" && /\p{M}/u.test(text.normalize("NFKC")))
      refuse("invalid-name", "The name has a combining mark. Use only letters, digits and hyphens.")
    if (key === "description" && lengthOf(text) > 1024 && lengthOf(text.trim()) <= 1024)
      refuse("long-description", "With the space around it, the description is over 1024 characters. Shorten it.")
    if (key === "compatibility" && isObject(value)) refuse("invalid-field", "compatibility must be text.")
    else if (key === "compatibility" && lengthOf(text) > 500)
      refuse("long-compatibility", `compatibility has ${lengthOf(text)} characters. Shorten it to 500 or fewer.`)
    if (key === "allowed-tools" && [value].flat().some(isObject))
      refuse("invalid-field", "allowed-tools must be text, or a list of texts.")
    // The spec asks for this, and its validator does not.
    if (key === "metadata" && value !== null && (!isRecord(value) || Object.values(value).some(isObject)))
      report.warning("invalid-field", line, "metadata should be lines of key: text, with no lists or deeper fields.")
  }
}

export const lintSpec = (entry: LoadedFile, fields: Fields, report: Report): void => {
  const text = textOf(entry.bytes, { keepBom: true })
  const { start = 0, end = 0 } = fencesOf(text) ?? {}
  const yaml = text.slice(start, end)
  if (entry.path !== "SKILL.md" && entry.path !== "skill.md")
    report.error("no-skill-file", 1, `The reference validator does not find ${entry.path}. Name it SKILL.md.`)
  if (!text.startsWith("---"))
    report.error("no-frontmatter", 1, "The file must start with ---. Remove the byte order mark or space before it.")
  reportFields(fields, report)
  visit(parseDocument(yaml, { uniqueKeys: false }), {
    Node: (_, node) => {
      if (!node.tag?.startsWith("tag:") && !(isCollection(node) && node.flow)) return undefined
      const message =
        "The reference validator reads no [a, b], {a: b} or !!tag. Give each item a line, or quote the text."
      report.error("invalid-yaml", lineAt(text, start + (node.range?.[0] ?? 0)), message)
      return visit.SKIP
    },
  })
  const cut = yaml.indexOf("---")
  if (cut < 0) return
  const rest = lintSkill(bytesOf(`---\n${yaml.slice(0, cut)}\n---\n`), { path: entry.path, profile: "spec" })
  const message = "The reference validator ends the frontmatter at this ---. Use another dash."
  report[rest.some(isError) ? "error" : "warning"]("invalid-yaml", lineAt(text, start + cut), message)
}
