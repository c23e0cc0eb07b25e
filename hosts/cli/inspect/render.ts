import { Option } from "commander"
import { type Finding, Severity } from "../../../core/inspect/finding.js"
import { paint } from "../terminal.js"

export const failOnOption = (description = "change nothing, and exit 3, if a finding is at or over this level") =>
  new Option("--fail-on <level>", description).choices(Severity.literals)

export const findingLine = ({ severity, code, path, line, message }: Finding, colours = paint): string => {
  const colour = { high: colours.red, medium: colours.yellow, low: colours.dim }[severity]
  // A file's name can hold a line break, and so forge a line of the report.
  return `  ${colour(severity.padEnd(6))}  ${path.replaceAll("\n", "\ufffd")}:${line}  ${message} ${colours.dim(`[${code}]`)}`
}
