import * as Either from "effect/Either"
import { foldPath } from "../../../files/tree/path.js"
import type { LoadedFile } from "../../../files/tree/tree.js"
import { Refused } from "../../../kernel/errors.js"
import { textOf } from "../../../kernel/text.js"
import { allowsImplicitInvocation, policyPath, reportMissingCompanions } from "./companions.js"
import type { Draft } from "./draft.js"
import { entryOf } from "./entry.js"
import { inspect } from "./parse.js"
import { isError, located, type Problem, type Profile, type Report, reportTo } from "./problem.js"

export interface ReadOptions {
  /** The name of its folder or file. It names a command, and a skill that does not name itself. */
  readonly fallbackName: string
  /** The skill's folder or its Markdown file, as messages should name it. */
  readonly where: string
  readonly profile?: Profile | undefined
  readonly kind?: "skill" | "command" | undefined
  /** Whether this is a single file, whose companions could not come with it. */
  readonly lone?: boolean | undefined
  /** For a lone file that is the SKILL.md of a folder: the name that the `spec` profile holds it to. */
  readonly folderName?: string | undefined
}

/** A folder on Linux may hold both `a.md` and `A.md`. No archive may, and no folder on macOS or Windows can. */
const reportClashingPaths = (files: ReadonlyArray<{ readonly path: string }>, report: Report): void => {
  const firsts = new Map<string, string>()
  for (const { path } of files) {
    const folded = foldPath(path)
    const first = firsts.get(folded)
    if (first === undefined) firsts.set(folded, path)
    else {
      const message = `${first} and ${path} are one file on macOS and Windows, and in an archive. Rename one.`
      report.warning("clashing-paths", 1, message)
    }
  }
}

/** Every problem of a skill's files, and its draft unless one of them is an error. */
export const examineSkill = (
  files: ReadonlyArray<LoadedFile>,
  { fallbackName, where, profile = "default", kind = "skill", lone = false, folderName }: ReadOptions,
): { readonly problems: ReadonlyArray<Problem>; readonly draft?: Draft } => {
  const problems: Array<Problem> = []
  const ownFolder = lone ? folderName : fallbackName
  const namesFile = lone || /\.md$/i.test(where)
  const folder = namesFile ? where.replace(/[^\\/]*$/, "") : where.replace(/(?<=[^\\/])$/, "/")
  const entry = entryOf(files)
  if (!entry) {
    reportTo(problems, where).error("no-skill-file", 1, "There is no SKILL.md here. A skill is a folder with one.")
    return { problems }
  }

  const report = reportTo(problems, namesFile && where ? where : folder + entry.path)
  const read = inspect(entry.bytes, { kind, profile, fallbackName, folder: ownFolder }, report)
  if (read && lone) reportMissingCompanions(textOf(entry.bytes), files, report)
  if (files.length > 1) reportClashingPaths(files, report)
  problems.sort((a, b) => a.line - b.line)
  const policy = files.find((file) => file.path === policyPath)
  const implicit = !policy || allowsImplicitInvocation(policy.bytes, reportTo(problems, folder + policyPath))
  if (!read || problems.some(isError)) return { problems }

  const card = { entry: entry.path, ...read.card, modelInvocable: read.card.modelInvocable && implicit }
  const warnings = problems.map((problem) => ({ code: problem.code, message: located(problem) }))
  return { problems, draft: { kind, name: read.name, command: read.command, card, files, warnings } }
}

const ownCodes = ["too-large", "invalid-pattern", "invalid-variable"] as const
const maxExplained = 5

/** Reads a skill from its files, whose paths are relative to its folder. */
export const readSkill = (
  files: ReadonlyArray<LoadedFile>,
  options: ReadOptions,
): Either.Either<Draft, Refused<"invalid-skill" | (typeof ownCodes)[number]>> => {
  const { problems, draft } = examineSkill(files, options)
  if (draft) return Either.right(draft)
  // A comment or a wrong indent is often why a field seems to be missing.
  const hints = problems.filter(
    (problem) => !isError(problem) && ["cut-by-comment", "invalid-yaml"].includes(problem.code),
  )
  const causes = [...problems.filter(isError), ...hints]
  return Either.left(
    new Refused({
      code: ownCodes.find((code) => code === causes[0]?.code) ?? "invalid-skill",
      message: causes.slice(0, maxExplained).map(located).join("\n"),
    }),
  )
}
