import * as Effect from "effect/Effect"
import { AgentFolders } from "../../delivery/port.js"
import { checkInstall as checkFolders } from "../../delivery/status.js"
import { PolicyFiles } from "../../inspect/policy/policy-files.js"
import { operation } from "../../kernel/operation.js"

export const checkInstall = operation({
  ...checkFolders,
  summary: "Fail unless a project's folders are exactly what its lock file names, and pass its policy",
  run: Effect.fnUntraced(function* (input) {
    const root = yield* (yield* AgentFolders).projectOf(input.cwd)
    const found = yield* (yield* PolicyFiles).find([root])
    if (found.length > 0) {
      // Without a policy, the check does not pay for loading YAML and the rules.
      const { checkProject } = yield* Effect.promise(() => import("./check-project.js"))
      yield* checkProject(found, root)
    }
    return yield* checkFolders.run(input)
  }),
})
