import * as Either from "effect/Either"
import coerce from "semver/functions/coerce.js"
import satisfies from "semver/functions/satisfies.js"
import validRange from "semver/ranges/valid.js"

export interface Requirement {
  readonly program: string
  /** Undefined where any version will do. */
  readonly range: string | undefined
}

/** Reads `tool`, `tool>=1.2` or `tool@^1.2`, or says what is wrong with it. */
export const parseRequirement = (text: string): Either.Either<Requirement, string> => {
  const split = text.search(/[\s@<>=^~]/)
  const program = split < 0 ? text : text.slice(0, split)
  if (!/^\w[\w.+-]*$/.test(program)) {
    return Either.left(`"${text}" must name a program on PATH by its bare name: no path, and no npm package`)
  }
  if (split < 0) return Either.right({ program, range: undefined })
  const range = text.slice(split).trim().replace(/^@\s*/, "")
  return range !== "" && validRange(range) !== null
    ? Either.right({ program, range })
    : Either.left(`"${text}" has no valid version range; write it like ${program}>=1.2 or ${program}@^1.2`)
}

/** The first dotted number of a `--version` answer, so that the digits in `x264` or `sqlite3` are passed over. */
export const versionIn = (output: string): string | undefined => {
  const found = /(?<![\d.])\d+(?:\.\d+){1,2}/.exec(output)?.[0] ?? /(?:^|version |\sv?)(\d+)(?=\s|$)/i.exec(output)?.[1]
  return coerce(found?.replace(/\b0+(?=\d)/g, ""))?.version
}

/** What a look for a program found. */
export type Probe = { readonly found: false } | { readonly found: true; readonly version: string | undefined }

/** Why the requirement is not met, if it is not. */
export const missOf = ({ program, range }: Requirement, probe: Probe): string | undefined => {
  const needs = range === undefined ? `needs ${program}` : `needs ${program} ${range}`
  if (!probe.found) return `${needs}, found none on PATH`
  if (range === undefined) return undefined
  if (probe.version === undefined) return `${needs}, but it gave no version for --version or -version`
  return satisfies(probe.version, range) ? undefined : `${needs}, found ${probe.version}`
}
