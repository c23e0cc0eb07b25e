import * as Either from "effect/Either"
import type { Variable } from "../../catalog/skill/card.js"
import { Refused, retryWith } from "../../kernel/errors.js"

/** What a host may supply to any command. */
export const HOST_VARIABLES: ReadonlyArray<string> = ["PAGE_URL", "PAGE_TITLE", "SELECTION", "CURRENT_DATE"]

const MAX_UNKNOWN_NAMED = 10

const isDate = (value: string) => /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value)

/** What a value must be, if it is not. */
export const variableProblem = ({ type, options = [], required }: Variable, value: string): string | undefined => {
  if (value.trim() === "")
    return required ? `is required${type === "select" ? `: ${options.join(", ")}` : ""}` : undefined
  const not = `not "${value.slice(0, 80)}"`
  switch (type) {
    case "text":
      return undefined
    case "select":
      return options.includes(value) ? undefined : `must be one of ${options.join(", ")}, ${not}`
    case "date":
      return isDate(value) ? undefined : `must be a date such as 2026-01-31, ${not}`
    case "url":
      return /^https?:\/\/\S+$/i.test(value) && URL.canParse(value) ? undefined : `must be an http(s) URL, ${not}`
  }
}

/** The value of every variable of a command: checked by type, with defaults filled. All problems come at once. */
export const resolveVariables = (
  command: string,
  declared: ReadonlyArray<Variable>,
  given: ReadonlyMap<string, string>,
): Either.Either<ReadonlyMap<string, string>, Refused<"invalid-variable">> => {
  const keys = declared.map(({ key }) => key)
  const values = new Map(given)
  const problems = [...given.keys()]
    .filter((key) => !keys.includes(key) && !HOST_VARIABLES.includes(key))
    .slice(0, MAX_UNKNOWN_NAMED)
    .map((key) => `has no variable "${key.slice(0, 80)}" (it takes ${keys.join(", ") || "none"})`)
  for (const variable of declared) {
    const typed = given.get(variable.key) ?? ""
    const value = (variable.type === "text" ? typed : typed.trim()) || (variable.default ?? "")
    const problem = variableProblem(variable, value)
    if (problem) problems.push(`has a variable "${variable.key}" that ${problem}`)
    values.set(variable.key, value)
  }
  return problems.length === 0
    ? Either.right(values)
    : Either.left(
        new Refused({
          code: "invalid-variable",
          message: `${command} ${problems.join("; it ")}.`,
          facts: { command, variables: keys },
          remedies: [retryWith("give values", { variables: null })],
        }),
      )
}
