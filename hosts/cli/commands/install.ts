import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { LOCK_FILE } from "../../../core/delivery/lock/pin.js"
import type { Severity } from "../../../core/inspect/finding.js"
import type { Consent } from "../../../core/install/consent.js"
import { count } from "../../../core/kernel/text.js"
import { asking } from "../add/questions.js"
import type { Cli } from "../cli.js"
import { listed } from "../folders/placements.js"
import { failOnOption } from "../inspect/render.js"
import { choice, examples } from "../options.js"
import { table } from "../table.js"

interface Options {
  readonly scripts?: Consent
  readonly global?: boolean
  readonly offline?: boolean
  readonly whole?: boolean
  readonly failOn?: Severity
  readonly yes?: boolean
  readonly check?: boolean
  readonly force?: boolean
}

const withConsent = (command: Command) =>
  command
    .addOption(choice("--scripts <answer>", "take scripts, or leave them out", ["keep", "drop"]))
    .addOption(failOnOption().conflicts("check"))
    .option("-y, --yes", "confirm; it never stands for --scripts")

const renderAdopted = (cli: Cli, { adopted, skipped, warnings }: OutputOf<"adopt">, global = false) => {
  cli.warn([
    ...warnings,
    ...skipped.map(({ path, reason }) => ({ code: "skipped", message: `${path} was not adopted. ${reason}` })),
  ])
  if (adopted.length === 0)
    return `There is nothing to adopt${global ? "" : " in this project; -g looks in your own folders"}.`
  const rows = adopted.map(({ name, known, edited, source }) => [
    name,
    known ? "your edits" : edited ? "skill, unlike its source" : "skill",
    source ?? "",
  ])
  return `${table(["name", "adopted", "source"], rows)}${global ? "" : `\nThey are pinned in ${LOCK_FILE}. Commit it.`}`
}

const renderInstalled = (cli: Cli, { pinned, written, removed, warnings }: OutputOf<"install">) => {
  cli.warn(warnings)
  const line = (verb: string, names: ReadonlyArray<string>) =>
    names.length > 0 ? [`${verb} ${listed(names.map((name) => ({ name, kind: "pin" })))}.`] : []
  return (
    [...line("Installed", written), ...line("Removed", removed)].join("\n") ||
    `${count(pinned, "pin")} installed already.`
  )
}

export const register = (program: Command, cli: Cli): void => {
  withConsent(
    program
      .command("adopt [names...]")
      .description("take in the skills already in agents' folders, and your edits to them"),
  )
    .option("-g, --global", "look in the user-level folders, not this project's")
    .option("--offline", "do not ask the sources in the skills CLI's lock for their commits")
    .addHelpText("after", examples("adopt", "adopt -g --scripts keep", "adopt release-notes"))
    .action((names: ReadonlyArray<string>, { scripts, global, offline, failOn, yes }: Options) =>
      cli.run(asking(cli, call("adopt", { names, scripts, global, offline, failOn }), yes), (result) =>
        renderAdopted(cli, result, global),
      ),
    )

  withConsent(program.command("install").description(`write exactly what ${LOCK_FILE} names, or fail`))
    .option("--whole", "take the hooks, MCP servers and subagents of plugins that are pinned whole")
    .option("--no-whole", "leave out those that you have not agreed to")
    .option("--check", "only compare, and fail on any difference; needs no network")
    .option("--force", "replace files that you made or edited, saving them for undo first")
    .addHelpText("after", examples("install", "install --scripts keep", "install --check"))
    .action(({ check, scripts, whole, force, failOn, yes }: Options) =>
      check
        ? cli.preview(
            call("checkInstall", {}),
            ({ pinned }) => `The folders match ${LOCK_FILE} (${count(pinned, "pin")}).`,
          )
        : cli.run(asking(cli, call("install", { scripts, whole, force, failOn }), yes), (result) =>
            renderInstalled(cli, result),
          ),
    )
}
