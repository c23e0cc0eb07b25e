import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { version } from "../../node/version.js"
import type { Cli } from "../cli.js"
import { choice, examples } from "../options.js"
import { asCsv } from "../report/csv.js"
import { asCycloneDx } from "../report/cyclonedx.js"
import { table } from "../table.js"

type Items = OutputOf<"report">["installed"]

const findingsCell = ({ findings, inspected }: Items[number]) => {
  const counts = ["high", "medium", "low"].flatMap((level) => {
    const { length } = findings.filter(({ severity }) => severity === level)
    return length > 0 ? [`${length} ${level}`] : []
  })
  return [...(inspected ? [] : ["not all read"]), ...counts].join(", ") || "none"
}

const asText = (items: Items) =>
  items.length === 0
    ? "Nothing is installed."
    : table(
        ["name", "in", "commit", "licence", "findings", "source"],
        items.map((item) => [
          item.plugin ? `  ${item.name}` : item.name,
          item.scope,
          item.commit?.slice(0, 12) ?? "",
          item.license.replace(/\s+/g, " "),
          findingsCell(item),
          item.source,
        ]),
      )

const formats = {
  text: asText,
  csv: asCsv,
  cyclonedx: (items: Items) => JSON.stringify(asCycloneDx(items, version), null, 2),
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("report")
    .description("list what is installed, with its source, commit, licence and findings")
    .addOption(choice("--format <format>", "how to write it", Object.keys(formats)))
    .addHelpText(
      "after",
      examples("report", "report --format csv > skills.csv", "report --format cyclonedx > bom.json"),
    )
    .action(({ format = "text" }: { readonly format?: keyof typeof formats }) =>
      cli.preview(call("report", {}), ({ installed, warnings }) => {
        cli.warn(warnings)
        return formats[format](installed)
      }),
    )
}
