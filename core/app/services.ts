import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { noPromptClient, PromptClient } from "../conversation/prompt-servers/prompt-client.js"
import { Approval, noApproval } from "../delivery/update/approval.js"
import { PolicyFiles } from "../inspect/policy/policy-files.js"
import { noAnswers, Questions } from "../install/questions.js"
import type { Caller } from "../kernel/caller.js"
import type { Sha256 } from "../kernel/digest.js"
import { noProgress, Progress } from "../kernel/progress.js"
import { Follower, nobody } from "../ledger/follower.js"
import { Gate, openGate } from "../ledger/gate.js"
import type { Library } from "../ledger/library.js"
import type { Store } from "../ledger/store/port.js"
import { noSandbox, Sandbox } from "../runnable/call/sandbox.js"
import { Registry } from "../runnable/package/registry.js"
import type { Sources } from "../source/sources.js"

/** What every host provides. One that cannot start programs, or has nobody to ask, says so with the values below. */
export type Services =
  | Store
  | Sha256
  | Library
  | Caller
  | Sources
  | Gate
  | PolicyFiles
  | Follower
  | Progress
  | Questions
  | Approval
  | Registry
  | Sandbox
  | PromptClient

/** For a host that is only a library: nobody to ask or tell, no folders, no programs. */
export const withoutHostFeatures = Context.make(Follower, nobody).pipe(
  Context.add(Gate, openGate),
  Context.add(PolicyFiles, { find: () => Effect.succeed([]) }),
  Context.add(Progress, noProgress),
  Context.add(Questions, noAnswers),
  Context.add(Approval, noApproval),
  Context.add(Registry, undefined),
  Context.add(Sandbox, noSandbox),
  Context.add(PromptClient, noPromptClient),
)
