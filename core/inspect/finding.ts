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

/** Each code, as what a skill does and as what a new version of it adds. */
export const codes = {
  hook: ["runs hooks", "adds a hook"],
  "shell-line": ["runs shell lines", "adds a shell line"],
  "mcp-server": ["starts or connects to a server", "adds an MCP or language server"],
  "install-script": ["runs a command when its packages are installed", "adds an install script"],
  "allowed-tools": ["pre-approves tools", "pre-approves another tool"],
  script: ["carries scripts", "adds a script"],
  binary: ["carries binary files", "adds a binary file"],
  "download-and-run": ["runs a download", "runs a new download"],
  "remote-package": ["runs a package from a registry", "runs another package from a registry"],
  "encoded-payload": ["holds encoded data", "adds encoded data"],
  "startup-write": ["writes to start-up files", "writes to another start-up file"],
  "agent-settings-write": ["writes to an agent's settings", "writes to more of an agent's settings"],
  host: ["contacts hosts", "contacts a new host"],
  "credential-file": ["reads credential files", "reads another credential file"],
  "credential-variable": ["reads credentials from the environment", "reads another credential from the environment"],
  secret: ["holds a secret", "adds a secret"],
  "hidden-text": ["holds hidden text", "adds hidden text"],
  concealment: ["tells the model to hide something", "newly tells the model to hide something"],
  "instruction-override": [
    "tells the model to ignore its instructions",
    "newly tells the model to ignore its instructions",
  ],
  mention: ["mentions risky commands", "mentions another risky command"],
  "not-inspected": ["has parts that could not be inspected", "adds a part that could not be inspected"],
} as const
export type Code = keyof typeof codes

export const isCode = (code: string): code is Code => Object.hasOwn(codes, code)

export const worstFirst = (findings: ReadonlyArray<Finding>): ReadonlyArray<Finding> =>
  findings.toSorted((a, b) => rankOf(b.severity) - rankOf(a.severity))

const inWords = (findings: ReadonlyArray<Finding>, form: 0 | 1) =>
  [...new Set(worstFirst(findings).map(({ code }) => (isCode(code) ? codes[code][form] : code)))].join("; ")

/** "runs hooks; contacts hosts" */
export const abilitiesOf = (findings: ReadonlyArray<Finding>): string => inWords(findings, 0)

/** "adds a hook; contacts a new host" */
export const gainsOf = (findings: ReadonlyArray<Finding>): string => inWords(findings, 1)

/** The findings of a new version that the old had at no such severity. One that only moved is not new. */
export const gained = (before: ReadonlyArray<Finding>, after: ReadonlyArray<Finding>): ReadonlyArray<Finding> => {
  const keyOf = ({ code, subject }: Finding) => `${code} ${subject}`
  const known = new Map(
    worstFirst(before)
      .toReversed()
      .map((finding) => [keyOf(finding), rankOf(finding.severity)]),
  )
  return after.filter((finding) => rankOf(finding.severity) > (known.get(keyOf(finding)) ?? -1))
}
