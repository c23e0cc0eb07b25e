import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { addAndLink } from "../../core/app/add-and-link.js"
import { operations } from "../../core/app/operations.js"
import { checkInstall, status } from "../../core/app/policy/check-install.js"
import { report } from "../../core/app/report.js"
import { revokeInFolders } from "../../core/app/revoke.js"
import { outdated, update } from "../../core/app/update.js"
import { whereWithFolders } from "../../core/app/where.js"
import { liftRevocation } from "../../core/catalog/revocation/operations.js"
import { adopt } from "../../core/delivery/adopt/adopt.js"
import { init } from "../../core/delivery/init/init.js"
import { install } from "../../core/delivery/install.js"
import { link } from "../../core/delivery/link.js"
import { unlink } from "../../core/delivery/unlink.js"
import { track } from "../../core/delivery/update/track.js"
import { perform } from "../../core/kernel/operation.js"
import { Follower } from "../../core/ledger/follower.js"
import { Store } from "../../core/ledger/store/port.js"
import { nodeLayer } from "../../hosts/node/layer.js"
import { scratch } from "../../properties/support/scratch.js"
import { gitHistory } from "../git/history.js"
import { memoryStore } from "../memory/store.js"
import { agentFolders } from "./disk.js"
import { followerAt } from "./follower.js"
import { withChangeNotes } from "./state.js"

const inProject = { report, adopt, install, link, outdated, checkInstall, status, unlink, update, track }
const elsewhere = { init, revoke: revokeInFolders, liftRevocation, where: whereWithFolders }

/** An empty library, home and project, with real folders. `call` gives a refusal as a value, and `must` throws it. */
export const newComputer = (store = memoryStore(), { home = scratch(), project = scratch() } = {}) => {
  const state = join(home, ".skillbook")
  const noting = Layer.map(store, (stored) => Context.make(Store, withChangeNotes(state, Context.get(stored, Store))))
  /** What changes made outside the folder commands had to say about folders. */
  const warnings = []
  const follower = followerAt(state, (warning) => Effect.sync(() => void warnings.push(warning)))
  const layer = Layer.mergeAll(
    nodeLayer({ host: "test", store: noting }),
    agentFolders(state, { HOME: home }),
    gitHistory(),
  )
  const provided = (work) => work.pipe(Effect.provideService(Follower, follower), Effect.scoped, Effect.provide(layer))
  const workOf = (name, input = {}) => {
    if (name in inProject) return perform(inProject[name], { cwd: project, ...input })
    if (name in elsewhere) return perform(elsewhere[name], input)
    if (name !== "addTo") return perform(operations[name], input)
    const { agents, global, flat, cwd = project, ...rest } = input

    return addAndLink(rest, { agents, global, flat, cwd })
  }
  return {
    home,
    project,
    warnings,
    provided,
    workOf,
    must: (name, input?) => Effect.runPromise(provided(workOf(name, input))),
    call: (name, input?) => Effect.runPromise(Effect.merge(provided(workOf(name, input)))),
  }
}
