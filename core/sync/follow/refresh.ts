import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { revocationOf } from "../../catalog/revocation/find.js"
import { decideToggleMember } from "../../catalog/set/decide.js"
import type { Member } from "../../catalog/set/members.js"
import { destinationOf } from "../../delivery/agents/destination.js"
import { twoFolderAgents } from "../../delivery/agents/user-folders.js"
import { changeKeepingEdits } from "../../delivery/keep-edits.js"
import { withPendingBlobs } from "../../delivery/plan/blob-collector.js"
import { targetsWith } from "../../delivery/plan/decide-link.js"
import { decideLinkChange, targetsOf } from "../../delivery/plan/links.js"
import { pluginSubject, skillSubject } from "../../delivery/plan/subject.js"
import { AgentFolders } from "../../delivery/port.js"
import { lastPart } from "../../files/tree/path.js"
import { revokedBy } from "../../inspect/policy/revoked.js"
import type { Staged } from "../../install/stage.js"
import { type Blob, blobOf, Sha256 } from "../../kernel/digest.js"
import { Failed } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import { passGate } from "../../ledger/gate.js"
import { currentCatalog } from "../../ledger/library.js"
import type { View } from "../../ledger/read/view.js"
import { evolve } from "../../ledger/rows/project.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { revocationRecords } from "../snapshot/records.js"
import { sameValue } from "../snapshot/snapshot.js"
import { stageArrivals } from "./arrivals.js"
import { decideArrivals, decideRemovals, decideRevocations, membersWith, switchedOffBy } from "./decide.js"
import { TeamFollowed } from "./events.js"
import { entriesOf, heldFrom } from "./held.js"
import { teamPolicy } from "./policy.js"
import { refreshedBy } from "./summary.js"
import { type Team, teams } from "./tables.js"
import type { Offered } from "./upstream.js"

/** Links members for some agents, and unlinks them for others. Links that the user made for others stay. */
export const decideTeamLinks = Effect.fnUntraced(function* (
  catalog: Catalog,
  members: ReadonlyArray<Member>,
  agents: { readonly add: ReadonlyArray<string>; readonly drop: ReadonlyArray<string> | "all" },
) {
  if (members.length === 0 || agents.add.length + agents.drop.length === 0) return []
  const [machine, readers] = [yield* (yield* AgentFolders).enrol, yield* twoFolderAgents]
  const added = yield* destinationOf({ agents: agents.add, global: true })
  const facts: Array<Fact> = []
  for (const { kind, id, record } of members) {
    const subject = kind === "plugin" ? pluginSubject(catalog, id) : record.kind === "skill" && skillSubject(record)
    if (!subject) continue
    const kept = targetsOf(catalog, machine, subject).filter(
      ({ agent = "" }) => agents.drop !== "all" && !agents.drop.includes(agent),
    )
    const targets = yield* targetsWith(kept, subject, added, readers)
    const action = agents.add.length > 0 ? "link" : "unlink"
    facts.push(...decideLinkChange(catalog, { machine, action, subject, targets, swaps: [] }))
  }
  return facts
})

interface Refreshing {
  /** With its new head and policy. */
  readonly team: Team
  readonly offered: Offered
  readonly staged: Staged
  readonly heldBack: ReadonlyMap<string, string>
  readonly now: string
}

/** All the events of a refresh, without anything that would bring in, link or switch on what is barred. */
const decideRefresh = Effect.fnUntraced(function* (
  catalog: Catalog,
  { team, offered, staged, heldBack, now }: Refreshing,
  barredFor: (names: ReadonlyArray<string>) => string | undefined,
) {
  const [{ url }, sha256, entries] = [team, yield* Sha256, entriesOf(offered.snapshot)]
  const [previous, before] = [catalog.get(teams, url), heldFrom(catalog, url)]
  const facts: Array<Fact> = []
  let after = catalog
  const add = (more: ReadonlyArray<Fact>) => {
    for (const fact of more) facts.push(fact)
    after = evolve(after, more)
  }

  const leaving = [...before].flatMap(([folder, one]) => (entries.has(folder) || heldBack.has(folder) ? [] : [one]))
  add(yield* decideTeamLinks(after, leaving, { add: [], drop: "all" }))
  add(decideRemovals(after, leaving))
  const arrivals = decideArrivals(after, url, staged, barredFor, now)
  add(arrivals.facts)
  const reasons = revocationRecords
    .in(offered.snapshot)
    .map(({ name, reason }) => ({ name, ...blobOf(sha256, reason) }))
  const revoked = reasons.map(({ name, digest }) => ({ name, reason: digest, team: url }))
  add(decideRevocations(after, url, revoked))

  const toggles = (members: ReadonlyArray<Member>, on: boolean) =>
    members.flatMap((member) => decideToggleMember(after, member, on))
  const wereOff = membersWith(after, previous?.off ?? [])
  const policies = Arr.getRights(yield* teamPolicy(team))
  const byPolicy = yield* withPendingBlobs(arrivals.blobs, revokedBy(policies, evolve(after, toggles(wereOff, true))))
  const [returning, staying] = Arr.partition(wereOff, ({ name }) => barredFor([name]) !== undefined)
  const off = new Map(
    [...switchedOffBy(after, url, entries), ...byPolicy.map(({ member }) => member)].map((one) => [one.id, one]),
  )
  const back = returning.filter(({ id, record }) => !off.has(id) && !revocationOf(after, record))
  const waiting = staying.filter(({ id }) => !off.has(id))
  add([...toggles([...off.values()], false), ...toggles(back, true)])

  const held = [...heldFrom(after, url)].filter(([, { id, name }]) => !off.has(id) && !barredFor([name]))
  const isNew = ([folder, { id }]: (typeof held)[number]) => !before.has(folder) || back.some((one) => one.id === id)
  const [known, fresh] = Arr.partition(held, isNew).map((some) => some.map(([, member]) => member))
  const earlier = previous?.agents ?? []
  add(yield* decideTeamLinks(after, fresh ?? [], { add: team.agents, drop: [] }))
  const [more, fewer] = [Arr.difference(team.agents, earlier), Arr.difference(earlier, team.agents)]
  add(yield* decideTeamLinks(after, known ?? [], { add: more, drop: [] }))
  add(yield* decideTeamLinks(after, [...heldFrom(after, url).values()], { add: [], drop: fewer }))

  const missing = new Map([
    ...heldBack,
    ...arrivals.barred,
    ...waiting.map(({ name }) => [name, barredFor([name]) ?? ""] as const),
  ])
  const ids = [...off.keys(), ...waiting.map(({ id }) => id)].sort()
  const next = { ...team, off: ids, head: missing.size > 0 ? undefined : team.head }
  // A head that moved with nothing for this follower is not worth a change, which undo would meet.
  if (facts.length > 0 || !sameValue({ ...next, head: !next.head }, previous && { ...previous, head: !previous.head }))
    facts.unshift(TeamFollowed.make({ team: next, previous }))
  const blobs: ReadonlyArray<Blob> = [...arrivals.blobs, ...reasons.map(({ digest, bytes }) => ({ digest, bytes }))]
  const why = new Map(byPolicy.map(({ member, reason }) => [member.name, `by the team's policy, ${reason}`]))
  return { facts, blobs, after, missing, why }
})

const Violations = Schema.Array(
  Schema.Struct({ name: Schema.String, rule: Schema.String, file: Schema.String, reason: Schema.String }),
)

/** Decides again without what a policy refuses, until the rest passes. Taking things away always does. */
const decideAllowed = Effect.fnUntraced(function* (
  catalog: Catalog,
  refreshing: Refreshing,
  policy: ReadonlyArray<Blob>,
) {
  const barred = new Map<string, string>()
  let forAll: string | undefined
  while (true) {
    const barredFor = (names: ReadonlyArray<string>) => names.flatMap((name) => barred.get(name) ?? [])[0] ?? forAll
    const { facts, ...decided } = yield* withPendingBlobs(policy, decideRefresh(catalog, refreshing, barredFor))
    const blobs = [...policy, ...decided.blobs]
    const passing = Effect.as(passGate({ facts, blobs }), undefined)
    const refusal = forAll ? undefined : yield* Effect.catchTag(passing, "Refused", Effect.succeed)
    if (!refusal) return { ...decided, facts, blobs }
    const violations = refusal.facts?.violations
    const found = Schema.is(Violations)(violations) ? violations.filter(({ name }) => !barred.has(name)) : []
    for (const { name, rule, file, reason } of found)
      barred.set(name, `The rule ${rule} in ${file} refuses it: ${reason}.`)
    if (found.length === 0) forAll = refusal.message
  }
})

/** Brings the library and the user's folders to what a team offers, as one change. `settings` may be new. */
export const takeOffered = Effect.fnUntraced(function* (
  settings: Team,
  offered: Offered,
  { ask = false, dryRun = false }: { readonly ask?: boolean; readonly dryRun?: boolean },
) {
  const [seen, sha256] = [yield* currentCatalog, yield* Sha256]
  const policy = offered.policy ? [blobOf(sha256, offered.policy)] : []
  const [broken] = Arr.getLefts(yield* withPendingBlobs(policy, teamPolicy({ ...settings, policy: policy[0]?.digest })))
  const { staged, heldBack, scripts, findings, warnings } = yield* stageArrivals(seen, settings, offered, ask)
  // The lead's typo must not stop the follower's own work, so the policy before it stays in force for that.
  const team = { ...settings, scripts, head: offered.head, policy: broken ? settings.policy : policy[0]?.digest }
  if (broken) heldBack.set("all that is new", broken.message.replace(/\n.*/s, ""))

  const decide = Effect.fnUntraced(function* ({ catalog }: Pick<View, "catalog">, now: string) {
    if (!sameValue(catalog.get(teams, team.url), seen.get(teams, team.url))) {
      return yield* new Failed({
        code: "busy",
        message: `Another Skillbook has just refreshed ${team.url}. Try again.`,
      })
    }
    const refreshing = { team, offered, heldBack, now, staged: broken ? { skills: [], plugins: [] } : staged }
    const { facts, blobs, after, missing, why } = yield* decideAllowed(catalog, refreshing, broken ? [] : policy)
    const notTaken = Array.from(missing, ([folder, reason]) => ({ name: lastPart(folder), reason }))
    const result = yield* withPendingBlobs(blobs, refreshedBy(team, catalog, after, notTaken, why))
    const came = result.changes.some(({ change }) => change === "added" || change === "updated")
    return {
      facts,
      blobs,
      result: { ...result, warnings: [...result.warnings, ...warnings, ...(came ? findings : [])] },
    }
  })
  if (!dryRun) return yield* changeKeepingEdits(decide)
  return (yield* decide({ catalog: seen }, new Date(yield* Clock.currentTimeMillis).toISOString())).result
})
