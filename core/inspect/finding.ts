import * as Schema from "effect/Schema"

export const Severity = Schema.Literal("low", "medium", "high")
export type Severity = typeof Severity.Type

/** One thing that a skill's files can do, or would have an agent do. */
export const Finding = Schema.Struct({
  severity: Severity,
  /** Stable. docs/inspect.md lists them. */
  code: Schema.String,
  path: Schema.String,
  /** Counts from 1. A finding about a whole file is on its first line. */
  line: Schema.Number,
  /** One sentence. It never holds a secret. */
  message: Schema.String,
  /** What it is about, such as a host or a tool. With the code, it identifies a finding across versions. */
  subject: Schema.String,
})
export type Finding = typeof Finding.Type

export const rankOf = (severity: Severity): number => Severity.literals.indexOf(severity)

/** The findings at or over a level. */
export const atOrOver = (level: Severity, findings: ReadonlyArray<Finding>): ReadonlyArray<Finding> =>
  findings.filter(({ severity }) => rankOf(severity) >= rankOf(level))
