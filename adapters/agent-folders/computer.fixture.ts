import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { addAndLink } from "../../core/app/add-and-link.js"
import { operations } from "../../core/app/operations.js"
import { adopt } from "../../core/delivery/adopt/adopt.js"
import { install } from "../../core/delivery/install.js"
import { link } from "../../core/delivery/link.js"
import { checkInstall, status } from "../../core/delivery/status.js"
import { unlink } from "../../core/delivery/unlink.js"
import { outdated } from "../../core/delivery/update/outdated.js"
import { update } from "../../core/delivery/update/update.js"
import { perform } from "../../core/kernel/operation.js"
import { Follower } from "../../core/ledger/follower.js"

import { nodeLayer } from "../../hosts/node/layer.js"
import { scratch } from "../../properties/support/scratch.js"
import { memoryStore } from "../memory/store.js"
import { followerAt } from "./follower.js"
import { agentFolders } from "./layer.js"

const inProject = { adopt, install, link, outdated, checkInstall, status, unlink, update }

/** An empty library, home and project, with real folders. `call` gives a refusal as a value, and `must` throws it. */
export const newComputer = (store = memoryStore()) => {
  const [home, project] = [scratch(), scratch()]
  const state = join(home, ".skillbook")
  const layer = Layer.mergeAll(nodeLayer({ host: "test", store }), agentFolders(state, { HOME: home }))
  const provided = (work) =>
    work.pipe(Effect.provideService(Follower, followerAt(state)), Effect.scoped, Effect.provide(layer))
  const workOf = (name, input = {}) => {
    if (name in inProject) return perform(inProject[name], { cwd: project, ...input })
    if (name !== "addTo") return perform(operations[name], input)
    const { agents, global, cwd = project, ...rest } = input

    return addAndLink(rest, { agents, global, cwd })
  }
  return {
    home,
    project,
    provided,
    workOf,
    must: (name, input?) => Effect.runPromise(provided(workOf(name, input))),
    call: (name, input?) => Effect.runPromise(Effect.merge(provided(workOf(name, input)))),
  }
}
