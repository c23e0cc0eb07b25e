import { Option } from "commander"
import * as Effect from "effect/Effect"
import { type Finding, gainsOf, Severity, worstFirst } from "../../../core/inspect/finding.js"
import type { Asking } from "../../../core/install/questions.js"
import { confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { inertData, paint, paintNotice } from "../terminal.js"

export const failOnOption = (description = "change nothing, and exit 3, if a finding is at or over this level") =>
  new Option("--fail-on <level>", description).choices(Severity.literals)

export const findingLine = ({ severity, code, path, line, message }: Finding, colours = paint): string => {
  const colour = { high: colours.red, medium: colours.yellow, low: colours.dim }[severity]
  // A file's name can hold a line break, and so forge a line of the report.
  return `  ${colour(severity.padEnd(6))}  ${path.replaceAll("\n", "\ufffd")}:${line}  ${message} ${colours.dim(`[${code}]`)}`
}

const MOST_FINDINGS = 12

const worstLines = (findings: ReadonlyArray<Finding>, colours = paint) => [
  ...worstFirst(findings)
    .slice(0, MOST_FINDINGS)
    .map((finding) => findingLine(finding, colours)),
  ...(findings.length > MOST_FINDINGS ? [`  and ${findings.length - MOST_FINDINGS} more`] : []),
]

/** "pdf: adds a hook; contacts a new host", and the findings behind that. A pin and its twin are said once. */
export const gainLines = (
  versions: ReadonlyArray<{ readonly name: string; readonly gains?: ReadonlyArray<Finding> | undefined }>,
): string => {
  const blocks = versions.map(({ name, gains = [] }) =>
    gains.length > 0 ? [`${paint.bold(name)}: ${gainsOf(gains)}`, ...worstLines(gains), ""].join("\n") : "",
  )
  return [...new Set(blocks)].join("")
}

/** Lists high findings on the terminal, and goes on only with a yes. */
export const askAboutFindings =
  (cli: Cli): Asking["findings"] =>
  (inspected) =>
    Effect.suspend(() => {
      const lines = inertData(inspected.map(({ name, findings }) => ({ name, findings }))).flatMap(
        ({ name, findings }) => [paintNotice.bold(name), ...worstLines(findings, paintNotice)],
      )
      cli.note(lines.join("\n"))
      return confirm(cli, false, "Accept these findings and go on?")
    })
