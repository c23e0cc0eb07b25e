import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs"
import { dirname, join, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import { distance } from "fastest-levenshtein"
import { PROJECT_POLICY, USER_POLICY } from "../../core/inspect/policy/file-names.js"
import type { FindingPolicies, PolicyFile } from "../../core/inspect/policy/policy-files.js"
import { reasonOf } from "../../core/kernel/errors.js"
import { codeOf, unlessAbsent } from "../agent-folders/attempt.js"

const LARGEST = 1024 * 1024

const slashed = (path: string) => path.replaceAll(sep, "/")

/** A symlink that leads nowhere is there too. */
const isThere = (path: string) => unlessAbsent(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined

/** Backups and samples, such as `.bak` and `.example`, are not meant as the policy. */
const looksLike = (name: string, wanted: string) => {
  const stem = name.toLowerCase().replace(/(?:\.(?:[yaml]{2,4}|json|txt)){1,2}$/, "")
  return !/[~#\d]$/.test(stem) && distance(stem, wanted.slice(0, -".yaml".length)) <= 2
}

const policyAt = (path: string): ReadonlyArray<PolicyFile> => {
  if (!isThere(path)) return []
  const stats = statSync(path)
  if (!stats.isFile()) return [{ path, fault: "It is not a file." }]
  return [stats.size > LARGEST ? { path, fault: "It is larger than 1 MiB." } : { path, bytes: readFileSync(path) }]
}

const misnamedIn = (folder: string, wanted: string): ReadonlyArray<PolicyFile> =>
  (unlessAbsent(() => readdirSync(folder)) ?? [])
    .filter((name) => name !== wanted && (looksLike(name, wanted) || looksLike(name, PROJECT_POLICY)))
    .map((name) => ({ path: join(folder, name), fault: `It is not read under that name. Did you mean "${wanted}"?` }))

/** Only a folder where a policy is expected is listed for misspelt names: those above it may be huge. */
const policiesIn = (folder: string, wanted: string, isExpected: boolean): ReadonlyArray<PolicyFile> => {
  const path = join(folder, wanted)
  try {
    return [...policyAt(path), ...(isExpected ? misnamedIn(folder, wanted) : [])]
  } catch (cause) {
    // A service may be started in a folder that it cannot look into. That is no sign of a policy.
    if (codeOf(cause) === "EACCES" && !existsSync(path)) return []
    return [{ path, fault: `It cannot be read: ${reasonOf(cause)}.` }]
  }
}

/** From a folder up to the root of its repository. */
const policiesAround = (folder: string, quick: boolean, isStart = true): ReadonlyArray<PolicyFile> => {
  const isRoot = existsSync(join(folder, ".git"))
  const isExpected = !quick && (isStart || isRoot || existsSync(join(folder, "skillbook.lock")))
  const own = policiesIn(folder, PROJECT_POLICY, isExpected)
  return isRoot || dirname(folder) === folder ? own : [...own, ...policiesAround(dirname(folder), quick, false)]
}

/** Reads the files for each change, so a running server sees an edit. */
export const policyFiles = (home: string, workingFolder = () => process.cwd()): FindingPolicies => ({
  find: (projects, { quick } = { quick: false }) =>
    Effect.sync(() => {
      const folders = new Set([unlessAbsent(workingFolder) ?? [], projects].flat().map((folder) => resolve(folder)))
      const found = [
        ...[...folders].flatMap((folder) => policiesAround(folder, quick)),
        ...policiesIn(home, USER_POLICY, !quick),
      ]
      return [...new Map(found.map((file) => [file.path, { ...file, path: slashed(file.path) }])).values()]
    }),
})
