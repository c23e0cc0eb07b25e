import { existsSync } from "node:fs"
import { resolve } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { nodeSources } from "../../../adapters/filesystem/node-sources.js"
import { nodeSha256 } from "../../../adapters/sha256/node.js"
import { isError, type Profile } from "../../../core/catalog/skill/read/problem.js"
import { collectionLimits } from "../../../core/files/tree/limits.js"
import { validate } from "../../../core/install/validate.js"
import { Caller } from "../../../core/kernel/caller.js"
import { remedy } from "../../../core/kernel/errors.js"
import { perform } from "../../../core/kernel/operation.js"
import { count } from "../../../core/kernel/text.js"
import { STDIN } from "../../../core/source/lone.js"
import { remedySentence } from "../../node/command-line.js"
import { userName } from "../../node/home.js"
import type { Cli } from "../cli.js"
import { exitStatus } from "../failure.js"
import { readBytes } from "../input.js"
import { choice, examples } from "../options.js"
import { annotationOf, problemLine, problemsAsSarif } from "../problems.js"
import { inertJson } from "../terminal.js"

interface Options {
  readonly profile?: Profile
  readonly strict?: boolean
  readonly format?: "text" | "sarif" | "github"
}

const render = ({ checked, problems, findings }: typeof validate.output.Type, source: string, { format }: Options) => {
  const errors = problems.filter(isError).length
  const found =
    problems.length === 0 && !findings
      ? "no problems"
      : `${count(errors, "error")}, ${count(problems.length - errors, "warning")}`
  const pointer = findings
    ? [
        `There ${findings === 1 ? "is" : "are"} ${count(findings, "finding")} on what it lets an agent do. ${remedySentence(remedy("see what", "inspect", { source }))}`,
      ]
    : []
  return [
    ...problems.map(format === "github" ? annotationOf : (problem) => problemLine(problem)),
    `Checked ${count(checked, "skill")}: ${found}.`,
    ...pointer,
  ].join("\n")
}

/** A mistyped `skills/pdf` must not be looked up on GitHub. */
const asPath = (typed: string) => (/^[~.]|:/.test(typed) || existsSync(typed) ? typed : resolve(typed))

/** Opens no library, so that a check in CI leaves nothing behind. */
const check = Effect.fnUntraced(
  function* (cli: Cli, path: string, { profile, strict, format }: Options) {
    const from =
      path === "-"
        ? { upload: { name: STDIN, bytes: yield* readBytes("-", collectionLimits.archiveBytes) } }
        : { path: asPath(path) }
    const result = yield* perform(validate, { ...from, profile })
    if (result.problems.some((problem) => strict || isError(problem))) cli.exitWith(exitStatus.Refused)
    return format === "sarif" ? problemsAsSarif(result.problems) : result
  },
  (work, cli) => Effect.provide(work, nodeSources({ aroundGit: cli.signals.trap })),
  Effect.provide(nodeSha256),
  Effect.provideService(Caller, { actor: { who: userName(), host: "cli" } }),
)

export const register = (program: Command, cli: Cli): void => {
  program
    .command("validate <path>")
    .description("check the skills and declared plugins in a file, folder or archive, or - for standard input")
    .addOption(
      choice("--profile <name>", "stricter rules: agentskills.io's, or Panelot's", ["default", "spec", "panelot"]),
    )
    .option("--strict", "exit 3 on a warning too")
    .addOption(choice("--format <format>", "how to print the problems", ["text", "sarif", "github"]))
    .addHelpText(
      "after",
      examples("validate ./my-skill", "validate ./skills --profile spec", "validate . --strict --format github"),
    )
    .action((path: string, options: Options) =>
      cli.runAlone(check(cli, path, options), (result) =>
        "runs" in result ? inertJson(result) : render(result, path, options),
      ),
    )
}
