import * as Effect from "effect/Effect"
import { AgentFolders } from "../../delivery/port.js"
import { checkInstall as checkFolders, status as folderStatus } from "../../delivery/status.js"
import { PolicyFiles } from "../../inspect/policy/policy-files.js"
import { operation } from "../../kernel/operation.js"
import { readCatalog } from "../../ledger/library.js"
import { hasRules, libraryRules } from "./gate.js"

export const status = operation({
  ...folderStatus,
  run: Effect.fnUntraced(function* (input) {
    const result = yield* folderStatus.run(input)
    const found = yield* (yield* PolicyFiles).find(result.project ? [result.project] : [], { quick: true })
    const rules = yield* readCatalog(libraryRules)
    if (result.project && (found.length > 0 || hasRules(rules))) {
      const { checkRevokedPins } = yield* Effect.promise(() => import("./check-project.js"))
      yield* checkRevokedPins(found, rules, result.project)
    }
    return result
  }),
})

export const checkInstall = operation({
  ...checkFolders,
  summary: "Fail unless a project's folders are exactly what its lock file names, and pass its policy",
  run: Effect.fnUntraced(function* (input) {
    const root = yield* (yield* AgentFolders).projectOf(input.cwd)
    const found = yield* (yield* PolicyFiles).find([root])
    const rules = yield* readCatalog(libraryRules)
    if (found.length > 0 || hasRules(rules)) {
      // Without a policy, the check does not pay for loading YAML and the rules.
      const { checkProject } = yield* Effect.promise(() => import("./check-project.js"))
      yield* checkProject(found, rules, root)
    }
    return yield* checkFolders.run(input)
  }),
})
