import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { policyFiles } from "../../adapters/filesystem/policy-files.js"
import { gitRepositories } from "../../adapters/git/repositories.js"
import { policyGate } from "../../core/app/policy/gate.js"
import { readFiles } from "../../core/catalog/content.js"
import { PolicyFiles } from "../../core/inspect/policy/policy-files.js"
import { Failed } from "../../core/kernel/errors.js"
import { perform, performJson } from "../../core/kernel/operation.js"
import { Gate } from "../../core/ledger/gate.js"
import { currentCatalog } from "../../core/ledger/library.js"
import { follow, unfollow } from "../../core/sync/follow/operations.js"
import { TeamServers } from "../../core/sync/follow/port.js"
import { refreshTeams } from "../../core/sync/follow/refresh-teams.js"
import { teamOperations } from "../../core/sync/follow/served.js"
import { snapshotOf } from "../../core/sync/snapshot/from-library.js"
import { filesOf } from "../../core/sync/snapshot/to-files.js"
import { newWorld } from "../policy/world.fixture.js"
import { gitRepository } from "../support/git-repository.js"

/** Runs work on a computer, under its policies. */
const on = (world, work) => {
  const policies = policyFiles(join(world.home, ".skillbook"), () => world.project)
  return world.provided(
    work.pipe(Effect.provideService(Gate, policyGate(policies)), Effect.provideService(PolicyFiles, policies)),
  )
}

/**
 * A lead's library and a follower of it. The server's operations are called in process, through JSON; `requests` lists
 * them. The repository is real, and gets the lead's snapshot before each request.
 */
export const newTeam = (kind: "server" | "git") => {
  const [lead, me] = [newWorld(), newWorld()]
  const repository = kind === "git" ? gitRepository({}) : undefined
  const url = repository?.folder ?? "https://skills.example.com"
  const team = { requests: [], offline: false, tamper: (_name, json) => json }

  const call = (name, { input, output }, given) =>
    Effect.gen(function* () {
      if (team.offline) return yield* new Failed({ code: "network", message: "It does not answer." })
      team.requests.push([name, given])
      const serving = on(lead, performJson(teamOperations[name], Schema.encodeSync(input)(given)))
      const json = yield* yield* Effect.promise(() => Effect.runPromiseExit(serving))
      return Schema.decodeSync(output)(team.tamper(name, JSON.parse(JSON.stringify(json))))
    })
  const servers = { isServer: () => Effect.succeed(!repository), open: () => Effect.succeed({ location: url, call }) }

  let published = ""
  const publish = async () => {
    const reading = Effect.flatMap(Effect.flatMap(currentCatalog, snapshotOf), (all) => filesOf(all, readFiles))
    const { put } = await Effect.runPromise(on(lead, reading))
    const files = {
      ...{ skills: null, plugins: null, ".skillbook": null },
      ...Object.fromEntries(put.map(({ path, bytes }) => [path, bytes])),
      "policy.yaml": existsSync(lead.files.user) ? readFileSync(lead.files.user) : null,
    }
    if (JSON.stringify(files) !== published) repository.commit(files)
    published = JSON.stringify(files)
  }

  const run = async (work) => {
    if (repository) await publish()
    const ports = work.pipe(
      Effect.provideService(TeamServers, servers),
      Effect.provide(gitRepositories(join(me.home, ".skillbook"))),
    )
    return Effect.runPromise(Effect.merge(on(me, ports)))
  }
  return Object.assign(team, {
    ...{ lead, me, url, repository, skills: join(me.home, ".claude/skills") },
    follow: (more = {}) => run(perform(follow, { url, agents: ["claude-code"], computer: "laptop", ...more })),
    refresh: async (input = {}) => (await run(perform(refreshTeams, input))).followed[0],
    refreshAll: () => run(perform(refreshTeams, {})),
    unfollow: () => run(perform(unfollow, {})),
    ownSnapshot: () => run(Effect.flatMap(currentCatalog, snapshotOf)),
  })
}
