import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Schema from "effect/Schema"
import { Flag, installedAgents } from "../delivery/agents/destination.js"
import { isAgreed } from "../delivery/forms/agreement.js"
import { AgentFolders } from "../delivery/port.js"
import { Failed, Misused, remedy, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { count } from "../kernel/text.js"
import { change } from "../ledger/change.js"
import { readCatalog, readView } from "../ledger/library.js"
import { selecting } from "../ledger/rows/selection.js"
import { SyncChange } from "./changes.js"
import { LibrarySynced, SyncPushed, type SyncState } from "./events.js"
import { adoptFolderEdits, findFolderEdits } from "./folder-edits.js"
import { teams } from "./follow/tables.js"
import { SyncConflict } from "./merge/conflict.js"
import type { SyncPlan } from "./plan.js"
import { eventsSince, isPushed, isSettled, type Machine, ownState, stateIn, versionOf } from "./position.js"
import { Repositories, type Repository } from "./repository.js"
import { type Snapshot, sameValue } from "./snapshot/snapshot.js"
import type { Edits } from "./snapshot/to-files.js"

/** A sync with nothing to do loads none of this. */
const loadPlanning = Effect.promise(async () => ({
  ...(await import("./plan.js")),
  ...(await import("./plan-few.js")),
  ...(await import("./send.js")),
  ...(await import("./snapshot/from-library.js")),
}))
const loadPurges = Effect.promise(() => import("./purges.js"))

export const thisMachine = Effect.gen(function* () {
  const agents = (yield* installedAgents).flatMap(({ id, user }) => (user ? [id] : []))
  const id = yield* Effect.catchTag((yield* AgentFolders).machine, "Refused", () => Effect.succeed(undefined))
  const machine: Machine = { id, agents }
  return machine
})

/** Whether the library is as the last sync left it, and that was this commit. */
export const isInStep = Effect.fnUntraced(function* (location: string, commit: string | undefined, machine: Machine) {
  const view = yield* readView({ catalog: ownState })
  if (!isSettled(view, location, machine) || stateIn(view)?.commit !== commit) return false
  return (yield* eventsSince(view))?.length === 0
})

export const planNow = Effect.fnUntraced(function* (
  repository: Repository,
  commit: string | undefined,
  machine: Machine,
) {
  const { planFew, planSync, snapshotOf } = yield* loadPlanning
  const now = new Date(yield* Clock.currentTimeMillis).toISOString()
  const few = commit && (yield* planFew(repository, commit, machine, now))
  if (few) return few
  const view = yield* readView()
  const own = yield* snapshotOf(view.catalog, machine.id)
  const plan = yield* planSync(repository, commit, { catalog: view.catalog, own, machine, now })
  return { plan, version: versionOf(view), complete: (edits: Edits) => edits }
})

/** What would be sent once the edits in agents' folders are taken in, and what would be left there. */
export const withFolderEdits = (planned: ReadonlyArray<SyncChange>) =>
  Effect.map(findFolderEdits, ({ names, warnings }) => {
    const edited = names
      .filter((name) => !planned.some((one) => one.name === name))
      .map((name): SyncChange => ({ kind: "skill", name, change: "changed", parts: ["files"] }))
    return { outgoing: [...planned, ...edited], warnings }
  })

/** Commits a plan, unless the library has changed since it was made. */
const commitPlan = (plan: SyncPlan, version: number, reached: Omit<SyncState, "version" | "time" | "held">) =>
  change(
    (view, time) => {
      if (versionOf(view) !== version) return Effect.succeed({ facts: [], result: false })
      const { change, ids, held, incoming } = plan
      const from = stateIn(view) ?? null
      const to = { ...reached, held, time, version: version + change.facts.length + 1 }
      const isNew =
        change.facts.length + ids.length > 0 ||
        !sameValue({ ...from, time, parent: to.parent, version: to.version }, to)
      const facts = isNew ? [LibrarySynced.make({ from, to, ids, received: incoming.length }), ...change.facts] : []
      return Effect.succeed({ facts, blobs: change.blobs, result: true })
    },
    { catalog: ownState },
  )

/** Records that the repository has the last sync's commit, unless that is known. */
const notePushed = (commit: string | undefined) =>
  change(
    (view) => {
      const state = stateIn(view)
      const isNews = state && commit && state.commit === commit && !isPushed(view)
      return Effect.succeed({
        facts: isNews ? [SyncPushed.make({ remote: state.remote, commit })] : [],
        result: undefined,
      })
    },
    { catalog: ownState },
  )

/** Whole plugins that arrived with wiring that nobody has agreed to here. */
const wiringLeftOut = Effect.fnUntraced(function* ({ next, incoming, content }: SyncPlan) {
  const warnings: Array<Warning> = []
  for (const { name, whole, digest, agents } of next.plugins) {
    if (!whole || agents.length === 0 || !incoming.some((one) => one.kind === "plugin" && one.name === name)) continue
    const agreed = isAgreed({ name, whole, files: yield* content.read(digest, name) })
    if (yield* Effect.orElseSucceed(agreed, () => false)) continue
    warnings.push({
      code: "wiring-left-out",
      message: `${name} is linked without its hooks, MCP servers and subagents, as they are not agreed to on this computer.`,
      remedies: [remedy("take them", "link", { names: [name], agents, global: true, whole: true })],
    })
  }
  return warnings
})

/** Links travel by agent, so what was linked only for agents that are not installed here reaches none. */
const linkedForNone = ({ next, remote, incoming }: SyncPlan, { agents }: Machine): ReadonlyArray<Warning> => {
  const added = new Set(incoming.flatMap(({ name, change }) => (change === "added" ? [name] : [])))
  const linkedIn = ({ skills, plugins }: Snapshot) =>
    [...skills, ...plugins].flatMap(({ name, agents }) => (agents.length > 0 && added.has(name) ? [name] : []))
  const names = Arr.difference(linkedIn(remote.to), linkedIn(next))
  if (names.length === 0 || agents.length === 0) return []
  const what = names.length === 1 ? `${names[0]} is` : `${names.length} of those that came are`
  return [
    {
      code: "not-linked",
      message: `${what} linked only for agents that are not installed here.`,
      remedies: [remedy("link for yours", "link", { names, agents, global: true })],
    },
  ]
}

export const SyncReport = Schema.Struct({
  remote: Schema.String,
  /** How many `incoming` and `outgoing` there are. */
  received: Schema.Number,
  sent: Schema.Number,
  incoming: Schema.Array(SyncChange),
  outgoing: Schema.Array(SyncChange),
  conflicts: Schema.Array(SyncConflict),
  warnings: Schema.Array(Warning),
  dryRun: Schema.optional(Schema.Boolean),
})
export type SyncReport = typeof SyncReport.Type

const MOST_ROUNDS = 12

interface Options {
  readonly dryRun?: boolean | undefined
  readonly allowSecrets?: boolean | undefined
}

/** Fetches, merges, commits here and then pushes. A kill between any two loses nothing; a lost race starts again. */
export const syncWith = Effect.fn("syncWith")(function* (url: string, { dryRun, allowSecrets }: Options) {
  const repository = yield* (yield* Repositories).open(url)
  const { location: remote } = repository
  if ((yield* readCatalog(selecting(teams.row(remote)))).get(teams, remote)) {
    return yield* new Misused({
      code: "usage",
      message: `You follow ${remote}. Syncing with it would send it your own skills.`,
      remedies: [remedy("only refresh it", "refreshTeams"), remedy("stop following it", "unfollow", { url: remote })],
    })
  }
  const [incoming, conflicts, warnings] = [[] as SyncChange[], [] as SyncConflict[], [] as Warning[]]
  const report = (outgoing: ReadonlyArray<SyncChange>): SyncReport => ({
    ...{ remote, received: incoming.length, sent: outgoing.length, incoming, outgoing, conflicts, dryRun },
    warnings: Arr.dedupeWith(warnings, (a, b) => a.message === b.message),
  })
  const preview = (planned: ReadonlyArray<SyncChange>) =>
    Effect.map(withFolderEdits(planned), (found) => {
      warnings.push(...found.warnings)
      return report(found.outgoing)
    })

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const branch = yield* repository.head
    if (round === 0 && !dryRun) warnings.push(...(yield* adoptFolderEdits))
    let machine = yield* thisMachine
    if (yield* isInStep(remote, branch.commit, machine)) {
      if (dryRun) return yield* preview([])
      yield* notePushed(branch.commit)
      return report([])
    }
    if (!dryRun && machine.agents.length > 0) {
      const enrol = (yield* AgentFolders).enrol
      machine = {
        ...machine,
        id: yield* Effect.mapError(enrol, ({ message }) => new Failed({ code: "file", message })),
      }
    }

    const parent = yield* repository.fetch(branch)
    const { plan, version, complete } = yield* planNow(repository, parent, machine)
    const { secretsSent, secretRefusal, editsOf, commitMessage } = yield* loadPlanning
    const found = allowSecrets ? [] : yield* secretsSent(plan)
    // A dry run has not taken in the folders' edits, and one of those may have removed the secret.
    const edited = dryRun && found.length > 0 ? (yield* findFolderEdits).names : []
    const secrets = found.filter(({ subject }) => !edited.some((name) => subject.startsWith(`skills/${name}/`)))
    if (secrets.length > 0) return yield* secretRefusal(secrets)
    const take = () => {
      incoming.push(...plan.incoming)
      conflicts.push(...plan.conflicts)
      warnings.push(...plan.warnings)
    }
    if (dryRun) {
      take()
      for (const { name } of plan.purged)
        warnings.push({
          code: "purged",
          message: `${name} was purged on another machine. A sync erases it here for good.`,
        })
      return yield* preview(plan.outgoing)
    }

    const edits = complete(yield* editsOf(plan))
    const isSending = edits.put.length + edits.remove.length > 0
    const commit = isSending ? yield* repository.commit(parent, edits, commitMessage(plan), plan.digests) : parent
    if (!(yield* commitPlan(plan, version, { remote, commit, parent, machine: machine.id, agents: machine.agents })))
      continue
    take()
    warnings.push(...(yield* wiringLeftOut(plan)), ...linkedForNone(plan, machine))
    if (plan.purged.length > 0)
      warnings.push(
        ...(yield* (yield* loadPurges).applyPurges(
          plan.purged.map(({ version }) => version),
          remote,
        )),
      )
    if (!commit || !isSending) return report([])

    const notSent = ({ message }: { readonly message: string }) =>
      new Failed({
        code: "network",
        message: `${message}\nThe library has what came (${count(incoming.length, "change")}), and the next sync sends the rest.`,
        facts: { received: incoming.length, unsent: plan.outgoing.length, conflicts },
      })
    if (yield* Effect.mapError(repository.push(commit, { ...branch, commit: parent }), notSent)) {
      yield* notePushed(commit)
      for (const { kind, name } of parent ? plan.outgoing : [])
        if (kind === "purged") warnings.push((yield* loadPurges).stillInGit(name.split(" ")[0] ?? name, remote))
      return report(plan.outgoing)
    }
    yield* Effect.sleep(yield* Random.nextIntBetween(0, 50 * (round + 1)))
  }
  return yield* new Failed({
    code: "busy",
    message: `${remote} or the library kept changing during the sync. Try again.`,
  })
}, Effect.scoped)

export const sync = operation({
  summary: "Merge the library with a git repository, both ways",
  access: "admin",
  input: Schema.Struct({
    url: Schema.optional(Schema.String.annotations({ description: "It is remembered" })),
    dryRun: Flag,
    allowSecrets: Flag,
  }),
  output: SyncReport,
  errors: ["findings", "invalid-source", "not-found", "purged"],
  run: Effect.fn("sync")(function* ({ url, ...options }) {
    const remote = url ?? stateIn(yield* readView({ catalog: ownState }))?.remote
    if (remote !== undefined) return yield* syncWith(remote, options)
    return yield* new Misused({
      code: "usage",
      message: "This library syncs with no repository yet.",
      remedies: [remedy("name one, which may be empty", "sync", { url: null })],
    })
  }),
})
