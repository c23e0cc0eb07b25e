import type { OutputOf } from "../../../core/app/client.js"
import { codes } from "../../../core/inspect/finding.js"
import { version } from "../../node/version.js"

const levels = { high: "error", medium: "warning", low: "note" } as const

const uriOf = (path: string) =>
  path
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .map(encodeURIComponent)
    .join("/") || "."

/** SARIF reads brackets as a link and braces as a placeholder. */
const plain = (text: string) => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&")

/** Where the source is, from the working folder. `file` is set if the source is one Markdown file. */
export interface Location {
  readonly folder: string
  readonly file?: string
}

interface Result {
  readonly code: string
  readonly level: "error" | "warning" | "note"
  readonly message: string
  /** From the working folder. */
  readonly path: string
  readonly line: number
  readonly properties?: object
}

/** A log in SARIF 2.1.0. `rules` says what each code means. */
export const sarifLog = (rules: Iterable<readonly [code: string, text: string]>, results: ReadonlyArray<Result>) => ({
  $schema: "https://json.schemastore.org/sarif-2.1.0.json",
  version: "2.1.0",
  runs: [
    {
      tool: {
        driver: {
          name: "skillbook",
          version,
          rules: Array.from(rules, ([id, text]) => ({ id, shortDescription: { text } })),
        },
      },
      results: results.map(({ code, level, message, path, line, properties }) => ({
        ruleId: code,
        level,
        message: { text: plain(message) },
        locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(path) }, region: { startLine: line } } }],
        properties,
      })),
    },
  ],
})

export const sarifOf = ({ skills }: OutputOf<"inspect">, { folder, file }: Location) =>
  sarifLog(
    Object.entries(codes).map(([id, [does]]) => [id, `The skill ${does}.`]),
    skills.flatMap(({ name, path: within, findings }) =>
      findings.map(({ severity, path, ...finding }) => ({
        ...finding,
        level: levels[severity],
        path: [folder, within, file ?? path].join("/"),
        properties: { skill: name, severity },
      })),
    ),
  )
