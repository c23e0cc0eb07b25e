import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { policyFiles } from "../../adapters/filesystem/policy-files.js"
import { policyGate } from "../../core/app/policy/gate.js"
import { PolicyFiles } from "../../core/inspect/policy/policy-files.js"
import { Gate } from "../../core/ledger/gate.js"

export const HOOKS = "hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: echo hello\n"

/** A computer that works in its project. `call` gives a refusal as a value, and `must` throws it. */
export const newWorld = (...options) => {
  const computer = newComputer(...options)
  const home = join(computer.home, ".skillbook")
  for (const folder of [home, join(computer.project, ".git")]) mkdirSync(folder, { recursive: true })
  const files = { user: join(home, "policy.yaml"), project: join(computer.project, "skillbook.policy.yaml") }
  const world = { cwd: computer.project }
  const policies = policyFiles(home, () => world.cwd)
  const run = (name, input) =>
    computer.provided(
      computer
        .workOf(name, input)
        .pipe(Effect.provideService(Gate, policyGate(policies)), Effect.provideService(PolicyFiles, policies)),
    )
  return Object.assign(world, computer, {
    files,
    /** Without text, the policy is removed. */
    policy: (text?, where = "project") =>
      text === undefined ? rmSync(files[where], { force: true }) : writeFileSync(files[where], text),
    must: (name, input?) => Effect.runPromise(run(name, input)),
    call: (name, input?) => Effect.runPromise(Effect.merge(run(name, input))),
  })
}
