// The problems of `validate`, for a terminal and for CI.
import { homedir } from "node:os"
import { relative, sep } from "node:path"
import { isError, type Problem } from "../../core/catalog/skill/read/problem.js"
import { sarifLog } from "./inspect/sarif.js"
import { paint } from "./terminal.js"

export const problemLine = (problem: Problem, colours = paint): string => {
  const severity = isError(problem) ? colours.red("error") : colours.yellow("warning")
  return `${problem.path}:${problem.line}: ${severity}: ${problem.message} ${colours.dim(`[${problem.code}]`)}`
}

/** A CI system finds a file by its path from the working folder. */
const fromHere = (path: string) =>
  path.includes("://") ? path : relative(".", path.replace(/^~(?=[\\/])/, homedir)).replaceAll(sep, "/") || "."

/** A workflow command of GitHub Actions. */
export const annotationOf = ({ severity, code, message, path, line }: Problem): string => {
  const file = fromHere(path).replace(/[%\r\n:,]/g, encodeURIComponent)
  return `::${severity} file=${file},line=${line},title=${code}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`
}

export const problemsAsSarif = (problems: ReadonlyArray<Problem>) =>
  sarifLog(
    new Map(problems.map(({ code }) => [code, `A check of the skill found: ${code.replaceAll("-", " ")}.`])),
    problems.map((problem) => ({ ...problem, level: problem.severity, path: fromHere(problem.path) })),
  )
