import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import { withRemedies } from "../../node/command-line.js"
import { confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { paint } from "../terminal.js"

interface Options {
  readonly at?: string
  readonly dryRun?: boolean
  readonly yes?: boolean
}

const confirmed = Effect.fnUntraced(function* (cli: Cli, name: string, { at, dryRun, yes }: Options) {
  if (!dryRun && !yes) {
    const plan = yield* call("purge", { name, at, dryRun: true })
    yield* confirm(
      cli,
      yes,
      `Erase ${count(plan.versions, "version")} of ${plan.name} for good? This cannot be undone.`,
    )
  }
  return yield* call("purge", { name, at, dryRun })
})

const headline = ({ name, versions, erased, kept }: OutputOf<"purge">, dryRun: boolean | undefined) => {
  if (kept.length > 0 && erased === 0) return `Nothing of ${name} ${dryRun ? "would be" : "was"} erased.`
  const verb = kept.length > 0 ? (dryRun ? "Would partly purge" : "Partly purged") : dryRun ? "Would purge" : "Purged"
  return `${verb} ${count(versions, "version")} of ${name}: ${count(erased, "blob")}.`
}

const render = (result: OutputOf<"purge">, dryRun: boolean | undefined) =>
  [
    headline(result, dryRun),
    ...(result.kept.length === 0
      ? []
      : [
          table(
            ["file", "also held by"],
            result.kept.map(({ path, heldBy }) => [path, heldBy.join(", ")]),
          ),
        ]),
    ...(result.warnings ?? []).map((warning) => paint.yellow(withRemedies(warning))),
    paint.dim("Backups, exports and the skill's source are beyond Skillbook's reach."),
  ].join("\n")

export const register = (program: Command, cli: Cli): void => {
  program
    .command("purge <name>")
    .description("erase a skill's content, such as a leaked secret, from the store for good")
    .option("--at <position|time>", "only the version that was current then")
    .option("--dry-run", "say what would be erased, and what else holds it")
    .option("-y, --yes", "do not ask")
    .addHelpText("after", examples("purge release-notes --at 12", "purge release-notes --yes"))
    .action((name: string, options: Options) =>
      cli.run(confirmed(cli, name, options), (result) => render(result, options.dryRun)),
    )
}
