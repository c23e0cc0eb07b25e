import type { Command } from "commander"
import { call, type InputOf, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"
import { localTime, paint } from "../terminal.js"

const PAGE = 40

type LogEntry = OutputOf<"log">[number]

/** "76 plugins and 221 skills", or for a change to neither, "3 events". */
export const extentText = ({ events, skills, plugins }: NonNullable<LogEntry["extent"]>) =>
  [...(plugins > 0 ? [count(plugins, "plugin")] : []), ...(skills > 0 ? [count(skills, "skill")] : [])].join(" and ") ||
  count(events, "event")

const heading = ({ time, actor, thread }: LogEntry) =>
  `${localTime(time)}  ${actor.who} via ${actor.host}${thread === undefined ? "" : `, thread ${thread}`}`.replace(
    /\s*\n/g,
    " ",
  )

/** Events under a heading of when and who. A bar joins the events of one change, and a large one says its extent. */
const render = (entries: ReadonlyArray<LogEntry>) => {
  const width = String(entries.at(-1)?.position).length + 2
  let shown = 0
  return entries.flatMap((entry, n) => {
    const [before, after] = [entries[n - 1], entries[n + 1]]
    const [joinsUp, joinsDown] = [before?.change === entry.change, after?.change === entry.change]
    const bar = joinsUp ? (joinsDown ? "│" : "└") : joinsDown ? "┌" : " "
    const line = `${paint.cyan(String(entry.position).padStart(width))} ${paint.dim(bar)} ${entry.summary.replace(/\s*\n/g, " ")}`
    shown = joinsUp ? shown + 1 : 1
    const { extent } = entry
    const isLarge = extent && !joinsDown && (shown < extent.events || extent.skills + extent.plugins > 1)
    const part = extent && shown < extent.events ? `; ${count(extent.events - shown, "event")} not shown` : ""
    return [
      ...(before && heading(before) === heading(entry) ? [] : [paint.dim(heading(entry))]),
      line,
      ...(isLarge ? [paint.dim(`${" ".repeat(width)}   the whole change: ${extentText(extent)}${part}`)] : []),
    ]
  })
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("log [name]")
    .description("show who changed or loaded what, and when")
    .option("--thread <id>", "only one thread")
    .option("--library", "only changes to the library: no loads or calls")
    .option("--type <type>", "only events of a type, or whose type holds this word")
    .option("--actor <name>", "only what one person or token did")
    .option("--since <position|time>", "only later events")
    .option("--before <position>", "only earlier events, to page back", wholeNumber)
    .option("-n, --limit <n>", `the newest so many; 0 is all (default: ${PAGE}, or all with --json)`, wholeNumber)
    .addHelpText("after", examples("log", "log release-notes", "log --type SkillEdited --since 7d", "log --thread t1"))
    .action((name: string | undefined, options: Omit<InputOf<"log">, "name">) => {
      const limit = options.limit ?? (cli.json ? 0 : PAGE)
      return cli.run(call("log", { ...options, name, limit }), (entries) => {
        const first = entries[0]?.position
        if (first === undefined) return "No events."
        const earlier =
          entries.length === limit && first > 1 ? [paint.dim(`For earlier events add --before ${first}.`)] : []
        return [...render(entries), ...earlier].join("\n")
      })
    })
}
