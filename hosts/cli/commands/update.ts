import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type InputOf, type OutputOf } from "../../../core/app/client.js"
import type { Checked } from "../../../core/delivery/update/report.js"
import { asking } from "../add/questions.js"
import type { Cli } from "../cli.js"
import { failOnOption } from "../inspect/render.js"
import { choice, examples } from "../options.js"
import { page } from "../pager.js"
import { table } from "../table.js"
import { namesOf, renderOutdated, renderUpdate } from "../update/render.js"
import { reviewing } from "../update/review.js"

/** A source that cannot be checked fails the command, whatever else it did. */
const reportUnreachable = (cli: Cli, { unreachable }: Checked) => {
  if (unreachable.length > 0) cli.exitWith(1)
  const warnings = unreachable.map(({ name, reason, remedies }) => ({
    code: "unreachable",
    message: `${name} could not be checked. ${reason}`,
    remedies,
  }))
  if (!cli.json) cli.warn([...new Map(warnings.map((warning) => [warning.message, warning])).values()])
}

const renderTrack = ({ tracked, skipped }: OutputOf<"track">, dryRun: boolean | undefined) => {
  const bases = { newest: "the newest version", history: "an earlier version", guessed: "unknown" }
  const rows = tracked.map(({ name, scope, base, commit, edited, source }) => [
    name,
    scope,
    bases[base] + (commit ? `, ${commit.slice(0, 7)}` : ""),
    base === "guessed" ? "perhaps" : edited ? "kept" : "none",
    source,
  ])
  const left = [...new Set(skipped.map(({ name, reason }) => `Left ${name} as it is. ${reason}`))]
  if (rows.length === 0)
    return [
      ...left,
      left.length > 0
        ? "Nothing was changed."
        : 'No skill here lacks a source. "skillbook adopt" takes in those in agents\' folders.',
    ].join("\n")
  const guessed = tracked.some(({ base }) => base === "guessed")
  return [
    table(["name", "in", "copied from", "edits", "source"], rows),
    ...left,
    ...(guessed
      ? ["With no history to search, an update keeps the lines of both sides, and asks where they differ."]
      : []),
    dryRun
      ? "Nothing was changed."
      : `Tracking ${namesOf(tracked)}. "skillbook update" merges what is newer; "skillbook undo" takes this back.`,
  ].join("\n")
}

const takenIn = ({ updated, conflicts, skipped, declined }: OutputOf<"update">) => {
  const left = new Set([...conflicts, ...skipped, ...declined].map(({ name }) => name))
  return updated.map(({ name }) => name).filter((name) => !left.has(name))
}

const withScope = (command: Command) =>
  command
    .option("-g, --global", "only the library, and so the user-level folders")
    .option("--project", "only this project's pins")

export const register = (program: Command, cli: Cli): void => {
  withScope(
    program.command("outdated [names...]").description("see what has a newer version at its source; changes nothing"),
  )
    .addHelpText("after", examples("outdated", "outdated --project"))
    .action((names: ReadonlyArray<string>, options: InputOf<"outdated">) =>
      cli.run(
        Effect.tap(call("outdated", { ...options, names }), (result) => reportUnreachable(cli, result)),
        renderOutdated,
      ),
    )

  withScope(
    program.command("update [names...]").description("take newer versions, merged with your edits, as one change"),
  )
    .addOption(choice("--scripts <answer>", "take scripts that have appeared, or leave them out", ["keep", "drop"]))
    .addOption(
      choice("--resolve <side>", "which side wins where the two conflict, or settle it in your editor", [
        "mine",
        "theirs",
        "edit",
      ]),
    )
    .addOption(failOnOption("change nothing, and exit 3, if a new version adds a finding at or over this level"))
    .option("--keep-going", "leave what conflicts or needs an answer, and update the rest")
    .option("--dry-run", "show every diff and conflict, and change nothing")
    .option("--whole", "take changes to the hooks, MCP servers and subagents of whole plugins")
    .option("-y, --yes", "do not ask; it never stands for --scripts, --whole or --resolve")
    .addHelpText(
      "after",
      examples("update", "update release-notes --resolve edit", "update --project --keep-going --yes"),
    )
    .action((names: ReadonlyArray<string>, options: InputOf<"update">) => {
      const { dryRun = false, yes = false, resolve } = options
      const isComplete = ({ conflicts, skipped }: OutputOf<"update">) => conflicts.length + skipped.length === 0
      const work = Effect.tap(call("update", { ...options, names }), (result) => {
        reportUnreachable(cli, result)
        // What the user chose to skip is no failure.
        if (!dryRun && (yes || !cli.interactive) && !isComplete(result)) cli.exitWith(1)
      })
      return cli.run(asking(cli, reviewing(cli, resolve === "edit", work, takenIn)), (result) => {
        cli.warn(result.warnings)
        if (!cli.interactive || !process.stdout.isTTY)
          return renderUpdate(result, dryRun, dryRun || yes ? "everything" : "outcome")
        if (!dryRun) return renderUpdate(result, false, yes ? "summary" : "outcome")
        page(`${renderUpdate(result, true, "everything")}\n`, process.stdout)
        return undefined
      })
    })

  withScope(
    program
      .command("track <source> [names...]")
      .description("give adopted skills their upstream, and keep their edits"),
  )
    .option("--ref <ref>", "the branch or tag to follow")
    .option("--dry-run", "show what would be tracked, and change nothing")
    .addHelpText("after", examples("track obra/superpowers", "track acme/skills release-notes --ref stable"))
    .action((source: string, names: ReadonlyArray<string>, options: Omit<InputOf<"track">, "source">) =>
      cli.run(Effect.zipRight(cli.signals.trap, call("track", { ...options, source, names })), (result) => {
        cli.warn(result.warnings)
        return renderTrack(result, options.dryRun)
      }),
    )
}
