import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { skillsDirectories, unmanagedIn } from "../../delivery/adopt/unmanaged.js"
import { openProject } from "../../delivery/lock/open-project.js"
import { joined } from "../../delivery/paths.js"
import { pinLayout } from "../../delivery/plan/compare.js"
import { addressOf } from "../../delivery/plan/layout.js"
import { loadAll } from "../../delivery/plan/step.js"
import { parsePolicy } from "../../inspect/policy/policy.js"
import type { PolicyFile } from "../../inspect/policy/policy-files.js"
import { readsFiles, refusalFor, type Violation, violationsOf } from "../../inspect/policy/rules.js"
import { Sha256 } from "../../kernel/digest.js"
import { digestsOf, pinCandidate } from "./candidates.js"
import { filesInFolders } from "./pinned-files.js"

/** Holds a project's lock and folders to its policies. It needs neither a library nor a network. */
export const checkProject = Effect.fnUntraced(function* (found: ReadonlyArray<PolicyFile>, root: string) {
  const policies = yield* Either.all(found.map(parsePolicy))
  const [project, sha256, needsFiles] = [yield* openProject(root), yield* Sha256, policies.some(readsFiles)]
  const violations: Array<Violation> = []
  const managed = new Set<string>()
  for (const pin of project.pins.values()) {
    for (const place of yield* pinLayout(project, pin)) managed.add(addressOf(place))
    const files = needsFiles ? (yield* filesInFolders(project, pin)).files : []
    violations.push(...violationsOf(policies, pinCandidate(sha256, root, pin, files)))
  }
  for (const { name, directory, leadsTo, ...one } of yield* unmanagedIn(yield* skillsDirectories(project), managed)) {
    if (leadsTo && managed.has(leadsTo)) continue
    const files = needsFiles ? yield* loadAll(one.files ?? [], name) : []
    const candidate = { names: [name], sources: [], files, digests: () => digestsOf(sha256, files), unmanaged: true }
    violations.push(...violationsOf(policies, { ...candidate, name: joined(directory.path, name) }))
  }
  yield* refusalFor(violations, "The project does not pass its policy.") ?? Effect.void
})
