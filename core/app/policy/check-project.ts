import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { skillsDirectories, unmanagedIn } from "../../delivery/adopt/unmanaged.js"
import type { Project } from "../../delivery/lock/open-project.js"
import { openProject } from "../../delivery/lock/open-project.js"
import { joined } from "../../delivery/paths.js"
import { pinLayout } from "../../delivery/plan/compare.js"
import { addressOf } from "../../delivery/plan/layout.js"
import { loadAll } from "../../delivery/plan/step.js"
import type { Policy } from "../../inspect/policy/policy.js"
import { onlyRevoking } from "../../inspect/policy/policy.js"
import type { PolicyFile } from "../../inspect/policy/policy-files.js"
import { readsFiles, refusalFor, type Violation, violationsOf } from "../../inspect/policy/rules.js"
import { Sha256 } from "../../kernel/digest.js"
import { errorData, Refused, remedy } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { digestsOf, pinCandidate } from "./candidates.js"
import { allPolicies, revocationPolicies } from "./library-rules.js"
import { filesInFolders } from "./pinned-files.js"

const pinViolations = Effect.fnUntraced(function* (policies: ReadonlyArray<Policy>, project: Project) {
  const violations: Array<Violation> = []
  for (const pin of project.pins.values()) {
    const files = policies.some(readsFiles) ? (yield* filesInFolders(project, pin)).files : []
    violations.push(...violationsOf(policies, pinCandidate(yield* Sha256, project.root, pin, files)))
  }
  return violations
})

/** Fails if a project pins what is revoked. Other rules, and policies that cannot be used, are left to `checkProject`. */
export const checkRevokedPins = Effect.fnUntraced(function* (
  found: ReadonlyArray<PolicyFile>,
  rules: Catalog,
  root: string,
) {
  const policies = Arr.getRights(yield* allPolicies(found, rules)).map(({ file, revoked }) =>
    onlyRevoking(file, revoked),
  )
  const violations = yield* pinViolations(
    [...policies, ...(yield* revocationPolicies(rules))],
    yield* openProject(root),
  )
  const refusal = refusalFor(violations, `Agents still see it in the project ${root}, which pins it.`)
  const remedies = [remedy("take it out", "unlink", { names: Arr.dedupe(violations.map(({ name }) => name)) })]
  if (refusal) return yield* new Refused({ ...errorData(refusal), code: "policy", remedies })
})

/** Holds a project's lock and folders to its policies and to the library's rules, if there is one. It needs no network. */
export const checkProject = Effect.fnUntraced(function* (
  found: ReadonlyArray<PolicyFile>,
  rules: Catalog,
  root: string,
) {
  const policies = [...(yield* Either.all(yield* allPolicies(found, rules))), ...(yield* revocationPolicies(rules))]
  const [project, sha256, needsFiles] = [yield* openProject(root), yield* Sha256, policies.some(readsFiles)]
  const violations = yield* pinViolations(policies, project)
  const managed = new Set<string>()
  for (const pin of project.pins.values()) {
    for (const place of yield* pinLayout(project, pin)) managed.add(addressOf(place))
  }
  for (const { name, directory, leadsTo, ...one } of yield* unmanagedIn(yield* skillsDirectories(project), managed)) {
    if (leadsTo && managed.has(leadsTo)) continue
    const files = needsFiles ? yield* loadAll(one.files ?? [], name) : []
    const candidate = { names: [name], sources: [], files, digests: () => digestsOf(sha256, files), unmanaged: true }
    violations.push(...violationsOf(policies, { ...candidate, name: joined(directory.path, name) }))
  }
  yield* refusalFor(violations, "The project does not pass its policy.") ?? Effect.void
})
