import * as Schema from "effect/Schema"

/** `default` takes what people publish; `spec` is agentskills.io; `panelot` is the Panelot extension's rules. */
export const Profile = Schema.Literal("default", "spec", "panelot")
export type Profile = typeof Profile.Type

export const Problem = Schema.Struct({
  severity: Schema.Literal("error", "warning"),
  code: Schema.String,
  message: Schema.String,
  path: Schema.String,
  /** Counts from 1. A problem with the whole file is on its first line. */
  line: Schema.Number,
})
export type Problem = typeof Problem.Type

/** Takes down what a check finds in one file. */
export type Report = Record<Problem["severity"], (code: string, line: number, message: string) => void>

export const reportTo = (problems: Array<Problem>, path: string): Report => ({
  error: (code, line, message) => problems.push({ severity: "error", code, message, path, line }),
  warning: (code, line, message) => problems.push({ severity: "warning", code, message, path, line }),
})

export const isError = (problem: Problem): boolean => problem.severity === "error"

export const located = ({ path, line, message }: Problem): string => `${path}:${line}: ${message}`
