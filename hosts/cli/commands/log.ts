import type { Command } from "commander"
import { type LogEntry, log } from "../../../core/history/log/log.js"
import { perform } from "../../../core/kernel/operation.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"
import { localTime, paint } from "../terminal.js"

const PAGE = 40

const heading = ({ time, actor, thread }: LogEntry) =>
  `${localTime(time)}  ${actor.who} via ${actor.host}${thread === undefined ? "" : `, thread ${thread}`}`.replace(
    /\s*\n/g,
    " ",
  )

/** Events under a heading of when and who. A bar joins the events of one change. */
const render = (entries: ReadonlyArray<LogEntry>) => {
  const width = String(entries.at(-1)?.position).length + 2
  return entries.flatMap((entry, n) => {
    const [before, after] = [entries[n - 1], entries[n + 1]]
    const [joinsUp, joinsDown] = [before?.change === entry.change, after?.change === entry.change]
    const bar = joinsUp ? (joinsDown ? "│" : "└") : joinsDown ? "┌" : " "
    const line = `${paint.cyan(String(entry.position).padStart(width))} ${paint.dim(bar)} ${entry.summary.replace(/\s*\n/g, " ")}`
    return before && heading(before) === heading(entry) ? [line] : [paint.dim(heading(entry)), line]
  })
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("log [name]")
    .description("show who changed or loaded what, and when")
    .option("--thread <id>", "only one thread")
    .option("--library", "only changes to the library: no loads or calls")
    .option("--type <type>", "only events of a type, or whose type holds this word")
    .option("--since <position|time>", "only later events")
    .option("--before <position>", "only earlier events, to page back", wholeNumber)
    .option("-n, --limit <n>", `the newest so many; 0 is all (default: ${PAGE}, or all with --json)`, wholeNumber)
    .addHelpText("after", examples("log", "log release-notes", "log --type SkillEdited --since 7d", "log --thread t1"))
    .action((name: string | undefined, options: Omit<typeof log.input.Type, "name">) => {
      const limit = options.limit ?? (cli.json ? 0 : PAGE)
      return cli.run(perform(log, { ...options, name, limit }), (entries) => {
        const first = entries[0]?.position
        if (first === undefined) return "No events."
        const earlier =
          entries.length === limit && first > 1 ? [paint.dim(`For earlier events add --before ${first}.`)] : []
        return [...render(entries), ...earlier].join("\n")
      })
    })
}
