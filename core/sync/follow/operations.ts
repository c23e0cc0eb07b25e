import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { plugins } from "../../catalog/plugin/tables.js"
import { decideToggleMember } from "../../catalog/set/decide.js"
import { ScriptConsent } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { destinationOf, installedAgents, Names } from "../../delivery/agents/destination.js"
import { changeKeepingEdits } from "../../delivery/keep-edits.js"
import { AgentFolders } from "../../delivery/port.js"
import { Sha256 } from "../../kernel/digest.js"
import { Misused, NotFound, remedy, type SkillbookError } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { teamOf } from "../../kernel/origin.js"
import { passGate } from "../../ledger/gate.js"
import { currentCatalog, readView } from "../../ledger/library.js"
import { evolve } from "../../ledger/rows/project.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { ownState, stateIn } from "../position.js"
import { decideRemovals, decideRevocations, membersWith } from "./decide.js"
import { TeamUnfollowed } from "./events.js"
import { heldBlob } from "./followers.js"
import { heldFrom, reportOf } from "./held.js"
import { TeamServers } from "./port.js"
import { decideTeamLinks, takeOffered } from "./refresh.js"
import { errors, Refreshed } from "./refreshed.js"
import { refreshedBy } from "./summary.js"
import { type Team, teams } from "./tables.js"
import { openUpstream, type Upstream } from "./upstream.js"

const followerId = Effect.flatMap(AgentFolders, (disk) => disk.enrol)

const notReported = (url: string) => (error: SkillbookError) =>
  Effect.succeed([{ code: "not-reported", message: `${url} was not told what this computer has. ${error.message}` }])

/** Sends the report unless the server has that very one. */
const report = Effect.fnUntraced(function* ({ url, reporting }: Upstream, computer: string) {
  if (!reporting) return []
  const held = reportOf(yield* currentCatalog, url)
  if (heldBlob(yield* Sha256, held).digest === reporting.reported) return []
  return yield* Effect.catchAll(Effect.as(reporting.report(computer, held), []), notReported(url))
})

/** With nothing new, this is one request and no change. */
export const refreshTeam = Effect.fn("refreshTeam")(function* (team: Team, dryRun: boolean) {
  const upstream = yield* openUpstream(team, yield* followerId)
  const result: Refreshed =
    upstream.head === team.head
      ? { url: team.url, changes: [], heldBack: [], warnings: [] }
      : yield* takeOffered(team, yield* upstream.read, { dryRun })
  return dryRun ? result : { ...result, warnings: [...result.warnings, ...(yield* report(upstream, team.computer))] }
}, Effect.scoped)

const sameAddress = (a: string, b: string) => a.replace(/\/+$/, "") === b.replace(/\/+$/, "")

export const follow = operation({
  summary: "Keep a team's skills beside your own, read-only, from its server or its synced git repository",
  access: "admin",
  input: Schema.Struct({
    url: Schema.NonEmptyTrimmedString,
    agents: Names,
    scripts: Schema.optional(ScriptConsent),
    computer: Schema.String.annotations({ description: "What reports to a server call this computer" }),
  }),
  output: Schema.Struct({
    ...Refreshed.fields,
    agents: Schema.Array(Schema.String),
    scripts: Schema.optional(ScriptConsent),
    hasPolicy: Schema.Boolean,
    /** What a server is told. A repository is told nothing. */
    reports: Schema.optional(Schema.Struct({ computer: Schema.String, id: Schema.String })),
  }),
  errors,
  run: Effect.fn("follow")(function* (input) {
    const named = (yield* destinationOf({ agents: input.agents, global: true })).targets.flatMap(
      ({ agent }) => agent ?? [],
    )
    const followed = (yield* currentCatalog).all(teams)
    const known = [...followed.values()].find(({ url }) => sameAddress(url, input.url))
    const kind = known?.kind ?? ((yield* (yield* TeamServers).isServer(input.url)) ? "server" : "git")
    const id = yield* followerId
    const upstream = yield* openUpstream({ url: input.url, kind }, id)
    const { url } = upstream
    if (stateIn(yield* readView({ catalog: ownState }))?.remote === url) {
      return yield* new Misused({
        code: "usage",
        message: `This library syncs with ${url}, so it has those skills already.`,
        remedies: [remedy("stop syncing with it", "syncForget")],
      })
    }
    const previous = followed.get(url)
    const installed = (yield* installedAgents).flatMap(({ id, user }) => (user ? [id] : []))
    const settings: Team = {
      ...{ off: [], ...previous, url, kind, computer: input.computer.slice(0, 100) || "unknown" },
      agents: named.length > 0 ? named : (previous?.agents ?? installed),
      scripts: input.scripts ?? previous?.scripts,
    }
    const result = yield* takeOffered(settings, yield* upstream.read, { ask: true })
    const { agents, scripts, policy, computer } = (yield* currentCatalog).get(teams, url) ?? settings
    return {
      ...{ ...result, agents, scripts, hasPolicy: policy !== undefined },
      warnings: [...result.warnings, ...(yield* report(upstream, computer))],
      reports: upstream.reporting && { computer, id },
    }
  }, Effect.scoped),
})

/** Also a team whose skill was restored from the history after it was left. */
const chosenTeam = (catalog: Catalog, typed: string | undefined) => {
  const records = [...catalog.all(skills).values(), ...catalog.all(plugins).values()]
  const all = Arr.dedupe([...catalog.all(teams).keys(), ...records.flatMap((record) => teamOf(record) ?? [])])
  const [url, ...others] = typed === undefined ? all : all.filter((url) => sameAddress(url, typed))
  if (url !== undefined && others.length === 0) return Either.right(url)
  const remedies = all.map((url) => remedy("leave that one", "unfollow", { url }))
  if (url !== undefined)
    return Either.left(new Misused({ code: "usage", message: "You follow several teams.", remedies }))
  const message = all.length > 0 ? "You follow no team at that address." : "You follow no team."
  return Either.left(new NotFound({ code: "not-found", message, remedies }))
}

export const unfollow = operation({
  summary: "Take back a team's skills, links, revocations and policy. Edits in their folders are kept",
  access: "admin",
  input: Schema.Struct({ url: Schema.optional(Schema.String) }),
  output: Refreshed,
  errors,
  run: Effect.fn("unfollow")(function* (input) {
    const { team, ...result } = yield* changeKeepingEdits(
      Effect.fnUntraced(function* ({ catalog }) {
        const url = yield* chosenTeam(catalog, input.url)
        const [team, held] = [catalog.get(teams, url), [...heldFrom(catalog, url).values()]]
        const leaving = [
          ...(team ? [TeamUnfollowed.make({ team })] : []),
          ...(yield* decideTeamLinks(catalog, held, { add: [], drop: "all" })),
          ...decideRemovals(catalog, held),
          ...decideRevocations(catalog, url, []),
        ]
        // The user's own skills that the team's policy had switched off come back, unless another rule is against it.
        const own = membersWith(catalog, team?.off ?? []).filter(({ record }) => teamOf(record) !== url)
        const back = yield* Effect.filter(
          own.flatMap((member) => decideToggleMember(catalog, member, true)),
          (fact) => Effect.isSuccess(passGate({ facts: [...leaving, fact], blobs: [] })),
        )
        const facts = [...leaving, ...back]
        return { facts, result: { ...(yield* refreshedBy({ url }, catalog, evolve(catalog, facts), [])), team } }
      }),
    )
    if (team?.kind !== "server") return result
    const told = Effect.flatMap(openUpstream(team, yield* followerId), (upstream) => report(upstream, team.computer))
    const warnings = yield* Effect.catchAll(Effect.scoped(told), notReported(team.url))
    return { ...result, warnings: [...result.warnings, ...warnings] }
  }),
})
