import type { OutputOf } from "../../../core/app/client.js"
import { codes } from "../../../core/inspect/finding.js"
import { version } from "../../node/version.js"

const levels = { high: "error", medium: "warning", low: "note" } as const

const uriOf = (...paths: ReadonlyArray<string>) =>
  paths
    .flatMap((path) => path.split("/"))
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

/** Findings as SARIF 2.1.0. */
export const sarifOf = ({ skills }: OutputOf<"inspect">, { folder, file }: Location) => ({
  $schema: "https://json.schemastore.org/sarif-2.1.0.json",
  version: "2.1.0",
  runs: [
    {
      tool: {
        driver: {
          name: "skillbook",
          version,
          rules: Object.entries(codes).map(([id, [does]]) => ({
            id,
            shortDescription: { text: `The skill ${does}.` },
          })),
        },
      },
      results: skills.flatMap(({ name, path: within, findings }) =>
        findings.map(({ severity, code, path, line, message }) => ({
          ruleId: code,
          level: levels[severity],
          message: { text: plain(message) },
          locations: [
            {
              physicalLocation: {
                artifactLocation: { uri: uriOf(folder, within, file ?? path) },
                region: { startLine: line },
              },
            },
          ],
          properties: { skill: name, severity },
        })),
      ),
    },
  ],
})
