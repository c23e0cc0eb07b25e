import type { Command } from "commander"
import * as Effect from "effect/Effect"
import type { AddInput } from "../../../core/app/add-input.js"
import { type Client, call } from "../../../core/app/client.js"
import { agents } from "../../../core/delivery/agents/agents.js"
import { collectionLimits } from "../../../core/files/tree/limits.js"
import type { Questions } from "../../../core/install/questions.js"
import type { Report } from "../../../core/install/report.js"
import type { SkillbookError } from "../../../core/kernel/errors.js"
import type { Progress } from "../../../core/kernel/progress.js"
import { STDIN } from "../../../core/source/lone.js"
import { remedySentence } from "../../node/command-line.js"
import { withDecisions } from "../add/options.js"
import { asking } from "../add/questions.js"
import { renderReport } from "../add/render.js"
import type { Cli } from "../cli.js"
import { offerLink, unlinkedIn } from "../folders/offer-link.js"
import { placementLines } from "../folders/placements.js"
import { readBytes } from "../input.js"
import { examples } from "../options.js"

interface Options extends Omit<AddInput, "source" | "upload" | "skills" | "plugins" | "agentFolders"> {
  readonly skill?: ReadonlyArray<string>
  readonly plugin?: ReadonlyArray<string>
  readonly agent?: ReadonlyArray<string>
  readonly global?: boolean
  readonly flat?: boolean
  readonly yes?: boolean
}

/** Where a publisher would put the copy of a skill for the one agent named: `.cursor` for cursor, then `.agents`. */
const agentFoldersOf = (ids: ReadonlyArray<string> = []) => {
  const agent = new Set(ids).size === 1 ? agents.find(({ id }) => id === ids[0]) : undefined
  if (!agent) return undefined
  const folders = [`.${agent.id.split("-")[0]}`, ...(agent.user ?? "").split("/"), ...agent.project.split("/")]
  return folders.filter((folder) => folder.startsWith("."))
}

const withWordedRemedies = <R extends Report>(report: R): R => ({
  ...report,
  skipped: report.skipped.map((entry) => ({
    ...entry,
    reason: [entry.reason, ...(entry.remedies ?? []).map(remedySentence)].join(" "),
  })),
})

const inputOf = Effect.fnUntraced(function* (
  typed: string,
  { skill, plugin, agent, global: _global, flat: _flat, yes: _yes, ...options }: Options,
) {
  const from =
    typed === "-"
      ? { upload: { name: STDIN, bytes: yield* readBytes("-", collectionLimits.archiveBytes) } }
      : { source: typed }
  return { ...options, ...from, skills: skill, plugins: plugin, agentFolders: agentFoldersOf(agent) }
})

type Adding = Effect.Effect<Report, SkillbookError, Client | Progress | Questions>

const add = async (cli: Cli, source: string, options: Options) => {
  const { agent, global, flat, dryRun, list } = options
  const input = inputOf(source, options)
  if (!agent && !global) {
    const send = cli.server
      ? (await import("../add/on-server.js")).addOnServer
      : (given: AddInput) => call("add", given)
    const added = Effect.flatMap(input, (given): Adding => send(given))
    let unlinked: ReadonlyArray<string> = []
    await cli[dryRun || list ? "preview" : "run"](
      asking(cli, Effect.map(added, withWordedRemedies), options.yes),
      (report) => {
        unlinked = unlinkedIn(report)
        return renderReport(cli, report)
      },
    )
    return offerLink(cli, unlinked, options.yes)
  }
  const { addAndLink } = await import("../folders/add-and-link.js")
  const linked = Effect.flatMap(input, (given) => addAndLink(given, { agents: agent, global, flat }))
  return cli.runLocal(
    asking(cli, Effect.map(linked, withWordedRemedies), options.yes),
    (report) => [renderReport(cli, report), ...placementLines("Linked", "in", report.linked)].join("\n"),
    dryRun || list ? await cli.previewStore() : undefined,
  )
}

export const register = (program: Command, cli: Cli): void => {
  const command = program
    .command("add <source>")
    .description("add skills or plugins from a folder, file, archive, URL or owner/repo; - is standard input")
    .option("-l, --list", "show what the source holds, and change nothing")
    .option("-s, --skill <name...>", "take these skills")
    .option("-p, --plugin <name...>", "take these plugins")
    .option("--all", "take every local plugin, and every skill outside them")
  withDecisions(command)
    .option("--upgrade", "replace installed plugins, keeping ids and switches")
    .option("--strict", "hold skills to the panelot profile, and take only declared plugins")
    .option("--registry <url>", "where ns/name[@range] is looked up: a registry, or github")
    .option("-a, --agent <id...>", "also put them in these agents' folders")
    .option("-g, --global", "use the agents' user-level folders, not this project's")
    .option("--flat", "link a plugin as separate skills, not in each agent's own form")
    .option("-y, --yes", "confirm; it never stands for --scripts, --whole or --on-conflict")
    .addHelpText(
      "after",
      examples(
        "add ./release-notes",
        "add obra/superpowers --scripts keep",
        "add anthropics/knowledge-work-plugins --list",
        "add anthropics/knowledge-work-plugins -p sales legal --on-conflict rename",
        "add ./skills -s release-notes -a claude-code",
        "add - < SKILL.md",
      ),
    )
    .action((source: string, options: Options) => add(cli, source, options))
}
