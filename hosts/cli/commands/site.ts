import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../../core/app/client.js"
import { withLiteralColons } from "../../../core/catalog/site/pattern.js"
import type { Cli } from "../cli.js"
import { readText } from "../input.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { paint } from "../terminal.js"

const renderAdded = ({ status, pattern, held = pattern }: OutputOf<"siteAdd">) => {
  if (status === "added") return `Added the site instruction for ${pattern}.`
  const subject = held === pattern ? held : `${held}, which matches the same pages as ${pattern}`
  if (status === "unchanged") return `You have that instruction already for ${subject}.`
  return `Replaced the site instruction for ${subject}. "skillbook undo" brings back the old one.`
}

const colonHint = (pattern: string) => {
  const literal = withLiteralColons(pattern)
  return literal
    ? `\nA colon in a path begins a parameter, which matches any text. For a real colon, write ${literal}`
    : ""
}

export const register = (program: Command, cli: Cli): void => {
  const site = program
    .command("site")
    .description("keep instructions that apply on certain sites")
    .addHelpText(
      "after",
      examples(`site add '*.example.com' "Answer in British English."`, "site list", "index --url www.example.com"),
    )

  site
    .command("add <pattern> <prompt>")
    .description("set the instruction for a pattern; a prompt of - is read from standard input")
    .addHelpText(
      "after",
      examples(
        `site add 'github.com/*/*/pull/*' "Review for security first."`,
        "site add example.com - < house-style.md",
      ),
    )
    .action((pattern: string, typed: string) =>
      cli.run(
        Effect.flatMap(typed === "-" ? readText("-") : Effect.succeed(typed), (prompt) =>
          call("siteAdd", { pattern, prompt }),
        ),
        (added) => renderAdded(added) + colonHint(added.pattern),
      ),
    )

  site
    .command("list")
    .description("list your site instructions and those of plugins")
    .action(() =>
      cli.run(call("siteList", {}), (sites) => {
        if (sites.length === 0)
          return 'There are no site instructions. Add one with "skillbook site add PATTERN PROMPT".'
        const from = (plugin: string | null, on: boolean) => `${plugin ?? "user"}${on ? "" : paint.yellow(" (off)")}`
        return table(
          ["pattern", "from", "prompt"],
          sites.map((one) => [one.pattern, from(one.plugin, one.enabled), one.prompt]),
        )
      }),
    )

  site
    .command("remove <pattern>")
    .description("remove one of your site instructions")
    .action((id: string) =>
      cli.run(call("siteRemove", { id }), ({ pattern }) => `Removed the site instruction for ${pattern}.`),
    )

  site
    .command("copy <pattern> [new-pattern]")
    .description("copy an instruction, such as a plugin's, to one that you can change")
    .addHelpText("after", examples("site copy my-plugin:example.com", "site copy example.com example.org"))
    .action((id: string, to: string | undefined) =>
      cli.run(
        call("siteCopy", { id, pattern: to }),
        ({ pattern }) =>
          `Copied it to your own instruction for ${pattern}. "skillbook site add" replaces its text. The original still applies.`,
      ),
    )
}
