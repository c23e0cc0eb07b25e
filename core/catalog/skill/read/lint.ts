import { inspect } from "./parse.js"
import { type Problem, type Profile, reportTo } from "./problem.js"

export interface LintOptions {
  /** The file, as problems should name it. */
  readonly path: string
  /** The name of the skill's own folder, if it has one. */
  readonly folder?: string | undefined
  readonly profile?: Profile | undefined
}

/** All that is wrong with one SKILL.md, in the order of its lines. `readSkill` refuses exactly the errors. */
export const lintSkill = (bytes: Uint8Array, { path, folder, profile = "default" }: LintOptions): Array<Problem> => {
  const problems: Array<Problem> = []
  inspect(bytes, { kind: "skill", profile, folder, fallbackName: folder ?? "" }, reportTo(problems, path))
  return problems.sort((a, b) => a.line - b.line)
}
