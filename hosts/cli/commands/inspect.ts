import { existsSync, statSync } from "node:fs"
import { basename, dirname, relative, sep } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { memoryStore } from "../../../adapters/memory/store.js"
import { call, type OutputOf } from "../../../core/app/client.js"
import { collectionLimits } from "../../../core/files/tree/limits.js"
import { atOrOver, Severity, worstFirst } from "../../../core/inspect/finding.js"
import { count } from "../../../core/kernel/text.js"
import { STDIN } from "../../../core/source/lone.js"
import type { Cli } from "../cli.js"
import { exitStatus } from "../failure.js"
import { readBytes } from "../input.js"
import { failOnOption, findingLine } from "../inspect/render.js"
import { type Location, sarifOf } from "../inspect/sarif.js"
import { choice, examples } from "../options.js"
import { inertJson, paint } from "../terminal.js"

interface Options {
  readonly failOn?: Severity
  readonly format?: "text" | "sarif"
  readonly show?: string
  readonly ref?: string
}

const render = ({ skills }: OutputOf<"inspect">) => {
  const sections = skills
    .filter(({ findings, texts }) => findings.length > 0 || texts)
    .map(({ name, kind, path, findings, texts = [] }) =>
      [
        ...texts.map((file) => `${paint.cyan(`==> ${file.path} <==`)}\n${file.text.trimEnd()}\n`),
        `${paint.bold(kind === "plugin" ? `plugin ${name}` : name)}${path && paint.dim(`  ${path}`)}`,
        ...worstFirst(findings).map((finding) => findingLine(finding)),
      ].join("\n"),
    )
  const all = skills.flatMap(({ findings }) => findings)
  const kinds = (["skill", "plugin"] as const).flatMap((noun) => {
    const total = skills.filter(({ kind }) => kind === noun).length
    return total > 0 ? [count(total, noun)] : []
  })
  const levels = Severity.literals.map((level) => `${all.filter(({ severity }) => severity === level).length} ${level}`)
  const outcome = all.length > 0 ? levels.reverse().join(", ") : "no rule matched"
  const caveat = "Rules find only what they know. To read a skill, use --show NAME."
  return [...sections, `Inspected ${kinds.join(" and ")}: ${outcome}.\n${caveat}`].join("\n\n")
}

const locationOf = (typed: string): Location => {
  const found = statSync(typed, { throwIfNoEntry: false })
  const fromHere = (path: string) => relative(".", path).split(sep).join("/")
  if (found?.isDirectory()) return { folder: fromHere(typed) }
  return found && /\.md$/i.test(typed) ? { folder: fromHere(dirname(typed)), file: basename(typed) } : { folder: "" }
}

const inspect = (cli: Cli, typed: string, { failOn, format, show, ref }: Options) => {
  const isLocal = typed === "-" || /^[~./]/.test(typed) || existsSync(typed)
  const inSource =
    typed === "-"
      ? Effect.flatMap(readBytes("-", collectionLimits.archiveBytes), (bytes) =>
          call("inspect", { upload: { name: STDIN, bytes }, show }),
        )
      : call("inspect", { source: typed, ref, show })
  // A runnable skill's name has the form of owner/repo.
  const found =
    isLocal || ref !== undefined || typed.includes("://")
      ? inSource
      : Effect.catchIf(
          call("inspect", { name: typed, show }),
          ({ code }) => code === "not-found" && typed.includes("/"),
          () => inSource,
        )
  const work = Effect.map(found, (result) => {
    const findings = result.skills.flatMap((skill) => skill.findings)
    if (failOn && atOrOver(failOn, findings).length > 0) cli.exitWith(exitStatus.Refused)
    if (!cli.json) cli.warn(result.warnings)
    return format === "sarif" ? sarifOf(result, isLocal ? locationOf(typed) : { folder: "" }) : result
  })
  const print = (result: Effect.Effect.Success<typeof work>) => ("runs" in result ? inertJson(result) : render(result))
  // Local files are read here whatever the store is, and a check in CI leaves no library behind.
  return isLocal ? cli.runLocal(work, print, memoryStore()) : cli.preview(work, print)
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("inspect <source|name>")
    .description("say what skills and plugins can do, without installing or running them; - is standard input")
    .option("--show <name>", "print the text of this skill or plugin")
    .option("--ref <ref>", "a branch, tag or commit of the source")
    .addOption(failOnOption("exit 3 if a finding is at or over this level"))
    .addOption(choice("--format <format>", "how to print the findings", ["text", "sarif"]))
    .addHelpText(
      "after",
      examples(
        "inspect obra/superpowers",
        "inspect obra/superpowers --show brainstorming",
        "inspect ./skills --fail-on high --format sarif",
        "inspect release-notes",
      ),
    )
    .action((typed: string, options: Options) => inspect(cli, typed, options))
}
