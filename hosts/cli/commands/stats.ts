import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { isHookedAgent } from "../../../adapters/hooks/agents.js"
import { call, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import { ask } from "../ask.js"
import type { Cli } from "../cli.js"
import { withFolderWarnings } from "../folders/folder-warnings.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { inert, localTime, paint } from "../terminal.js"
import { observeAgents } from "../use.js"

/** A server gives no figures for this machine's agents. */
type Row = OutputOf<"stats">["skills"][number] & Partial<OutputOf<"folderStats">["skills"][number]>
type Scanned = Effect.Effect.Success<ReturnType<typeof observeAgents>>["scanned"]

interface Stats extends Omit<OutputOf<"folderStats">, "skills"> {
  readonly skills: ReadonlyArray<Row>
  readonly scanned?: Scanned | undefined
  readonly disabled?: ReadonlyArray<string> | undefined
}

interface Options {
  readonly scan?: boolean
  readonly unused?: string
  readonly yes?: boolean
}

const lastUse = ({ lastUsedAt, observed, observedSince }: Row) => {
  if (lastUsedAt) return localTime(lastUsedAt)
  if (!observed) return paint.dim("not observed")
  return observedSince ? `unused since ${localTime(observedSince).slice(0, 10)}` : "unused"
}

const indexCost = ({ indexChars, listedChars, listed, enabled }: Row) =>
  listed ? String(listedChars) : paint.dim(indexChars > 0 ? "not listed" : enabled ? "none" : "off")

const tableOf = (skills: ReadonlyArray<Row>) => {
  const agents = [...new Set(skills.flatMap(({ promptChars = {} }) => Object.keys(promptChars)))].sort()
  const hasCalls = skills.some(({ kind }) => kind === "runnable")
  return table(
    ["name", "loads", "commands", ...(hasCalls ? ["calls"] : []), "last used", "index", ...agents],
    skills.map((row) => [
      row.name,
      ...[row.loads, row.commands, ...(hasCalls ? [row.calls] : [])].map(String),
      lastUse(row),
      indexCost(row),
      ...agents.map((agent) => String(row.promptChars?.[agent] ?? "")),
    ]),
  )
}

const scanLines = (scanned: Scanned) => {
  const lines = scanned.flatMap(({ agent, transcripts, recorded, unknownLines }) =>
    transcripts === 0
      ? []
      : `${agent}: ${count(recorded, "new use")} in ${count(transcripts, "transcript")}${unknownLines > 0 ? `; passed over ${count(unknownLines, "unknown line")}` : ""}.`,
  )
  return [...(lines.length > 0 ? lines : ["No agent's transcripts were found."]), ""]
}

const unobservedLines = (skills: ReadonlyArray<Row>) => {
  const readers = [...new Set(skills.flatMap(({ unobservedIn = [] }) => unobservedIn))]
  const [hookable, others] = [readers.filter(isHookedAgent), readers.filter((reader) => !isHookedAgent(reader))]
  return [
    ...hookable.map(
      (agent) => `Use in ${agent} is not observed. Run "skillbook hook --setup ${agent}", or "skillbook stats --scan".`,
    ),
    ...(others.length > 0 ? [`Use cannot be observed in: ${others.join(", ")}.`] : []),
  ]
}

const overview = ({ index, skills }: Stats) => {
  if (skills.length === 0) return ['The library is empty. Add skills with "skillbook add SOURCE".']
  const used = skills.filter(({ lastUsedAt }) => lastUsedAt !== null)
  const idle = skills.filter(({ lastUsedAt, enabled, kind }) => lastUsedAt === null && enabled && kind !== "command")
  const unused = idle.filter(({ observed }) => observed).length
  const left = index.omitted > 0 ? `, and leaves out ${index.omitted}` : ""
  return [
    tableOf(skills),
    "",
    `${used.length} used, ${unused} unused, ${idle.length - unused} not observed. Costs are characters in every prompt.`,
    `The index lists ${count(index.listed, "skill")} in ${index.chars} of its ${index.budget} characters${left}.`,
  ]
}

const unusedLines = ({ skills, unused = [], disabled }: Stats) => {
  if (disabled)
    return [
      `Switched off ${count(disabled.length, "skill")}${disabled.length > 0 ? `: ${disabled.join(", ")}. "skillbook undo" switches ${disabled.length > 1 ? "them" : "it"} on again` : ""}.`,
    ]
  if (unused.length === 0) return ["No enabled skill was observed for that long without being used."]
  return [
    tableOf(skills.filter(({ name }) => unused.includes(name))),
    "",
    `${count(unused.length, "skill")} unused. To switch them off, use --yes.`,
  ]
}

const render = (stats: Stats) =>
  [
    ...(stats.scanned ? scanLines(stats.scanned) : []),
    ...(stats.unused ? unusedLines(stats) : overview(stats)),
    ...unobservedLines(stats.skills),
  ].join("\n")

const agrees = (cli: Cli, rows: ReadonlyArray<Row>) => {
  cli.note(tableOf(rows.map((row) => ({ ...row, name: inert(row.name) }))))
  return ask(cli, (prompts, output) =>
    prompts.confirm({ message: `Switch off ${count(rows.length, "skill")}?`, initialValue: false, output }),
  )
}

const statsFor = Effect.fnUntraced(function* (cli: Cli, { scan, unused, yes }: Options) {
  // A skill is not offered on the word of an old scan.
  const { agents, ...found } = yield* observeAgents(cli.store, scan ? "all" : unused === undefined ? "none" : "again")
  if (!cli.json) cli.warn(found.scanned.flatMap(({ warnings }) => warnings))
  const scanned = scan ? found.scanned : undefined
  if (unused === undefined && cli.server) return { ...(yield* call("stats", {})), scanned }
  const stats = { ...(yield* call("folderStats", { agents, unused })), scanned }
  const names = stats.unused ?? []
  if (unused === undefined || names.length === 0 || !(yes || cli.interactive)) return stats
  if (
    !yes &&
    !(yield* agrees(
      cli,
      stats.skills.filter(({ name }) => names.includes(name)),
    ))
  )
    return { ...stats, disabled: [] }
  yield* observeAgents(cli.store, "none")
  const { disabled, warnings } = yield* withFolderWarnings(call("disableUnused", { agents, unused, names }))
  if (!cli.json) cli.warn(warnings)
  return { ...(yield* call("folderStats", { agents })), unused: names, scanned, disabled, warnings }
})

export const register = (program: Command, cli: Cli): void => {
  program
    .command("stats")
    .description("show what is used, what is not, and what each skill costs in a prompt")
    .option("--scan", "first read past use from the agents' transcripts")
    .option("--unused <age>", "offer to switch off what was observed and not used for this long, such as 30d")
    .option("-y, --yes", "switch those off without asking")
    .addHelpText("after", examples("stats", "stats --scan", "stats --unused 30d"))
    .action((options: Options) => cli.run<Stats>(statsFor(cli, options), render))
}
