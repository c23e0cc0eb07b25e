import * as Context from "effect/Context"
import { noPromptClient, PromptClient } from "../conversation/prompt-servers/prompt-client.js"
import { Approval, noApproval } from "../delivery/update/approval.js"
import { noAnswers, Questions } from "../install/questions.js"
import type { Caller } from "../kernel/caller.js"
import type { Sha256 } from "../kernel/digest.js"
import { noProgress, Progress } from "../kernel/progress.js"
import { Follower, nobody } from "../ledger/follower.js"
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
  | Follower
  | Progress
  | Questions
  | Approval
  | Registry
  | Sandbox
  | PromptClient

/** For a host that is only a library: nobody to ask or tell, no folders, no programs. */
export const withoutHostFeatures = Context.make(Follower, nobody).pipe(
  Context.add(Progress, noProgress),
  Context.add(Questions, noAnswers),
  Context.add(Approval, noApproval),
  Context.add(Registry, undefined),
  Context.add(Sandbox, noSandbox),
  Context.add(PromptClient, noPromptClient),
)
