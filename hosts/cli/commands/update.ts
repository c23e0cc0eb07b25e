import type { Command } from "commander"
import * as Effect from "effect/Effect"
import type { Newer, Unreachable } from "../../../core/delivery/update/candidates.js"
import { outdated } from "../../../core/delivery/update/outdated.js"
import { Approval, type Update, update } from "../../../core/delivery/update/update.js"
import { perform } from "../../../core/kernel/operation.js"
import { count } from "../../../core/kernel/text.js"
import { asking } from "../add/questions.js"
import { confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { onDisk } from "../folders/on-disk.js"
import { listed } from "../folders/placements.js"
import { choice, examples } from "../options.js"
import { table } from "../table.js"
import { inert, inertData, paint } from "../terminal.js"

type Options = Omit<typeof update.input.Type, "names" | "cwd">
type Checked = {
  readonly current: ReadonlyArray<unknown>
  readonly unreachable: ReadonlyArray<typeof Unreachable.Type>
}

const overview = (newer: ReadonlyArray<typeof Newer.Type>) =>
  table(
    ["name", "in", "from", "to", "changes", "source"],
    newer.map(({ name, scope, from, to, files, source }) => [
      name,
      scope,
      from?.slice(0, 7) ?? "",
      to?.slice(0, 7) ?? "",
      count(files.length, "file"),
      source,
    ]),
  )

const colourOf = (line: string) =>
  /^(?:---|\+\+\+) /.test(line) ? paint.bold : { "+": paint.green, "-": paint.red, "@": paint.cyan }[line.charAt(0)]

/** A pin and its twin in the library have one diff between them. */
const preview = (updates: ReadonlyArray<Update>) => {
  const lines = [...new Set(updates.map(({ diff }) => diff))].join("").split("\n")
  return `${lines.map((line) => colourOf(line)?.(line) ?? line).join("\n")}\n${overview(updates)}`
}

const namesOf = (updates: ReadonlyArray<Update>) =>
  listed([...new Map(updates.map((one) => [one.kind + one.name, one])).values()])

const nothingNewer = ({ current, unreachable }: Checked) =>
  unreachable.length > 0
    ? `Nothing newer was found, but ${unreachable.length} of ${current.length + unreachable.length} could not be checked.`
    : current.length > 0
      ? "Everything is up to date."
      : "Nothing here has a source to check."

/** A source that cannot be checked fails the command, whatever else it did. */
const checking = <A extends Checked, E, R>(cli: Cli, work: Effect.Effect<A, E, R>) =>
  Effect.tap(onDisk(work), ({ unreachable }) => {
    if (unreachable.length > 0) cli.exitWith(1)
    const messages = new Set(unreachable.map(({ name, reason }) => `${name} could not be checked. ${reason}`))
    if (!cli.json) cli.warn(Array.from(messages, (message) => ({ code: "unreachable", message })))
  })

const withScope = (command: Command) =>
  command
    .option("-g, --global", "only the library, and so the user-level folders")
    .option("--project", "only this project's pins")

export const register = (program: Command, cli: Cli): void => {
  withScope(
    program.command("outdated [names...]").description("see what has a newer version at its source; changes nothing"),
  )
    .addHelpText("after", examples("outdated", "outdated --project"))
    .action((names: ReadonlyArray<string>, options: Options) =>
      cli.run(checking(cli, perform(outdated, { names, ...options })), (result) =>
        result.outdated.length > 0
          ? `${overview(result.outdated)}\n"skillbook update" shows the changes and asks.`
          : nothingNewer(result),
      ),
    )

  const approval = (updates: ReadonlyArray<Update>) => {
    cli.note(preview(inertData(updates)))
    return confirm(cli, false, `Update ${inert(namesOf(updates))}?`)
  }
  withScope(
    program.command("update [names...]").description("take newer versions, merged with your edits, as one change"),
  )
    .addOption(choice("--scripts <answer>", "take scripts that have appeared, or leave them out", ["keep", "drop"]))
    .addOption(choice("--resolve <side>", "which side wins, just where the two conflict", ["mine", "theirs"]))
    .option("--dry-run", "show the diff, and change nothing")
    .option("-y, --yes", "do not ask; it never stands for --scripts or --resolve")
    .addHelpText("after", examples("update", "update release-notes --yes", "update --project --resolve mine"))
    .action((names: ReadonlyArray<string>, options: Options) => {
      const work = Effect.provideService(perform(update, { names, ...options }), Approval, approval)
      return cli.run(asking(cli, checking(cli, work)), (result) => {
        cli.warn(result.warnings)
        if (result.updated.length === 0) return nothingNewer(result)
        const outcome = options.dryRun
          ? "Nothing was changed."
          : `Updated ${namesOf(result.updated)}. "skillbook undo" takes it back.`
        return options.dryRun || options.yes ? `${preview(result.updated)}\n${outcome}` : outcome
      })
    })
}
