import { isRecord } from "effect/Predicate"
import { checkPattern } from "../../site/pattern.js"
import { type Card, Variable } from "../card.js"
import { type Field, switchOf } from "./field.js"
import type { Report } from "./problem.js"

export interface Panelot extends Pick<Card, "sites" | "autoSuggest" | "variables"> {
  readonly command: string | undefined
}

const none: Panelot = { sites: [], autoSuggest: false, variables: [], command: undefined }
const types = Variable.fields.type.literals

const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : value == null ? [] : [value])
const textOf = (value: unknown) => (value === undefined || typeof value === "object" ? undefined : String(value))

/** The variable, or what is wrong with it. */
const readVariable = (item: unknown, line: number, report: Report): Variable | string => {
  if (!isRecord(item)) return "Each of panelot.variables needs a key, as in { key: tone, type: text }."
  const key = textOf(item.key)
  if (key === undefined || !/^[\p{L}\p{N}_.-]+$/u.test(key)) {
    return `A variable's key is made of letters, digits, _, . and -, but this one is ${JSON.stringify(item.key) ?? "missing"}.`
  }
  const type = types.find((type) => type === (item.type ?? "text"))
  if (!type) return `The variable ${key} has the type ${JSON.stringify(item.type)}. Use one of ${types.join(", ")}.`
  const options = listOf(item.options).flatMap((option) => textOf(option) ?? [])
  if (options.length < listOf(item.options).length) return `The options of the variable ${key} must be a list of text.`
  if (type === "select" && options.length === 0) return `The variable ${key} is a select, so it needs options.`
  const preset = textOf(item.default)
  if (type === "select" && preset !== undefined && !options.includes(preset)) {
    return `The default of the variable ${key}, ${preset}, is not among its options: ${options.join(", ")}.`
  }
  return {
    key,
    label: textOf(item.label) ?? key,
    type,
    ...(options.length > 0 && { options }),
    ...(preset !== undefined && { default: preset }),
    required: switchOf(item.required, `required of the variable ${key}`, line, report) ?? false,
  }
}

/** The `panelot` block: where a skill applies, and how it is called as a slash command. */
export const readPanelot = (field: Field | undefined, report: Report): Panelot => {
  if (!field || field.value === null) return none
  const block = field.value
  const lineOf = (...path: Array<string | number>) => field.lineOf?.(path) ?? field.line
  if (!isRecord(block)) {
    if (field.salvaged)
      report.warning(
        "ignored-field",
        field.line,
        "Until panelot is valid YAML, its sites, command and variables do not apply.",
      )
    else
      report.error(
        "invalid-panelot",
        field.line,
        "panelot must hold fields: sites, auto_suggest, command or variables.",
      )
    return none
  }

  const sites = listOf(block.sites).flatMap((site, index) => {
    const pattern = textOf(site)?.trim()
    const reason = pattern === undefined ? "A pattern is text, such as '*.example.com'." : checkPattern(pattern)
    if (reason)
      report.error("invalid-pattern", lineOf("sites", index), `panelot.sites has ${JSON.stringify(site)}: ${reason}`)
    return pattern ?? []
  })

  const command = textOf(block.command)
  if (block.command != null && !/^\/[a-z0-9:-]+$/.test(command ?? "")) {
    const rule = "Write a / and then lower-case letters, digits, : or -, as in /post."
    report.error("invalid-command", lineOf("command"), `panelot.command is ${JSON.stringify(block.command)}. ${rule}`)
  }

  const variables = new Map<string, Variable>()
  for (const [index, item] of listOf(block.variables).entries()) {
    const line = lineOf("variables", index)
    const variable = readVariable(item, line, report)
    if (typeof variable === "string") report.error("invalid-variable", line, variable)
    else if (variables.has(variable.key))
      report.error("invalid-variable", line, `The variable ${variable.key} appears twice. Remove one.`)
    else variables.set(variable.key, variable)
  }

  const autoSuggest = switchOf(block.auto_suggest, "panelot.auto_suggest", lineOf("auto_suggest"), report) ?? false
  return { sites, autoSuggest, command, variables: [...variables.values()] }
}
