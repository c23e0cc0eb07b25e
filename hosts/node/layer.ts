import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { followerAt } from "../../adapters/agent-folders/follower.js"
import { withChangeNotes } from "../../adapters/agent-folders/state.js"
import { nodeSources } from "../../adapters/filesystem/node-sources.js"
import { policyFiles } from "../../adapters/filesystem/policy-files.js"
import { mcpPromptClient } from "../../adapters/mcp-client/client.js"
import { nodeRegistry } from "../../adapters/registry/node-registry.js"
import { sandboxLayer } from "../../adapters/sandbox/layer.js"
import { nodeHashing } from "../../adapters/sha256/node.js"
import { domains } from "../../core/app/domains.js"
import { policyGate } from "../../core/app/policy/gate.js"
import type { Services } from "../../core/app/services.js"
import { PromptClient } from "../../core/conversation/prompt-servers/prompt-client.js"
import { Approval, noApproval } from "../../core/delivery/update/approval.js"
import { PolicyFiles } from "../../core/inspect/policy/policy-files.js"
import { noAnswers, Questions } from "../../core/install/questions.js"
import { Caller } from "../../core/kernel/caller.js"
import { Sha256 } from "../../core/kernel/digest.js"
import type { Failed, Misused } from "../../core/kernel/errors.js"
import { noProgress, Progress } from "../../core/kernel/progress.js"
import { Follower } from "../../core/ledger/follower.js"
import { Gate } from "../../core/ledger/gate.js"
import { type Builtins, libraryLayer } from "../../core/ledger/library.js"
import { Store } from "../../core/ledger/store/port.js"
import { withReview } from "../../core/review/gate.js"
import { Registry } from "../../core/runnable/package/registry.js"
import { withRemedies } from "./command-line.js"
import { skillbookHome, storeLocation, userName } from "./home.js"
import { storeAt } from "./store.js"

export interface NodeOptions {
  /** Recorded with each change. */
  readonly host: string
  readonly who?: string | undefined
  /** A store, an SQLite file or a Postgres URL. By default the user's own library. */
  readonly store?: Layer.Layer<Store, Failed> | string | undefined
  readonly builtins?: Builtins | undefined
  /** Is told how long work is going. */
  readonly progress?: Progress["Type"] | undefined
  readonly sources?: Parameters<typeof nodeSources>[0]
}

/** The ports that need no building share one layer, since each layer costs a short command about a millisecond. */
const readyPorts = ({ host, who, sources, progress = noProgress }: NodeOptions, home: string) =>
  Context.make(Caller, { actor: { who: who ?? userName(), host } }).pipe(
    Context.add(Sha256, nodeHashing),
    Context.add(Progress, progress),
    Context.add(Questions, noAnswers),
    Context.add(Approval, noApproval),
    Context.add(PromptClient, mcpPromptClient),
    Context.add(PolicyFiles, policyFiles(home)),
    Context.add(Gate, withReview(policyGate(policyFiles(home)))),
    Context.add(
      Follower,
      followerAt(home, (warning) => Effect.logWarning(withRemedies(warning))),
    ),
    // Only the command line sends the runtime its notice: no other host was asked to make that request.
    Context.add(Registry, nodeRegistry(home, { ...sources, notify: host === "cli" })),
  )

/** Every service of a host on Node, acting for the library's own user. */
export const nodeLayer = (options: NodeOptions): Layer.Layer<Services, Failed | Misused> => {
  const { store, builtins, sources } = options
  const home = skillbookHome()
  const stored: Layer.Layer<Store, Failed | Misused> = typeof store === "object" ? store : storeAt(storeLocation(store))
  return Layer.mergeAll(libraryLayer(domains, builtins), nodeSources(sources), sandboxLayer(home)).pipe(
    Layer.provideMerge(
      Layer.map(stored, (opened) =>
        Context.add(readyPorts(options, home), Store, withChangeNotes(home, Context.get(opened, Store))),
      ),
    ),
  )
}
