import { lookUp, rowsNamed } from "../../catalog/skill/find.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Thread } from "../threads/decide.js"
import { ThreadReset } from "../threads/events.js"
import { type AgentUse, agentUses, SkillUsedInAgent } from "./events.js"
import type { Report } from "./report.js"

const withoutPlugin = (name: string) => name.slice(name.indexOf(":") + 1)

export const rowsToFind = (name: string) => [...rowsNamed(name), ...rowsNamed(withoutPlugin(name))]

/** An agent knows a plugin's renamed skill by the library's name for it. */
const skillCalled = (catalog: Catalog, name: string) => {
  const plain = lookUp(catalog, withoutPlugin(name))
  return lookUp(catalog, name) ?? (plain?.plugin && name === `${plain.plugin.id}:${plain.name}` ? plain : undefined)
}

/** A hook may report a use this much later than the transcript did. */
const HOOK_DELAY_MS = 10_000

const gapBetween = (a: AgentUse, b: AgentUse) => Math.abs(Date.parse(a.usedAt) - Date.parse(b.usedAt))

const mayBeOne = (recorded: AgentUse, reported: AgentUse) =>
  recorded.id === reported.id &&
  recorded.seenBy !== reported.seenBy &&
  !(recorded.call && reported.call) &&
  (reported.seenBy === "transcript" || gapBetween(recorded, reported) <= HOOK_DELAY_MS)

const keysOf = ({ report, call, id }: AgentUse) => (call ? [report, `${call} ${id}`] : [report])

/**
 * The reported uses that are not recorded yet. A hook and a transcript see the same use, often with no id in common.
 * Each recorded use then stands for one that the other saw: the nearest in time.
 */
const unrecorded = <Use extends AgentUse>(recorded: ReadonlyArray<AgentUse>, reported: ReadonlyArray<Use>) => {
  const known = new Set(recorded.flatMap(keysOf))
  const left = new Set<Use>()
  for (const use of reported) {
    if (!keysOf(use).some((key) => known.has(key))) left.add(use)
    for (const key of keysOf(use)) known.add(key)
  }
  const matched = new Set(reported.flatMap(keysOf))
  for (const use of recorded.filter((use) => !keysOf(use).some((key) => matched.has(key)))) {
    const [nearest] = [...left]
      .filter((other) => mayBeOne(use, other))
      .sort((a, b) => gapBetween(use, a) - gapBetween(use, b))
    if (nearest) left.delete(nearest)
  }
  return left
}

/**
 * Records each report of one thread once, and passes over skills that the library lacks.
 * `resets` are the reports for which the thread has been reset already.
 */
export const decideReports = (
  catalog: Catalog,
  thread: Thread,
  reports: ReadonlyArray<Report>,
  resets: ReadonlyArray<string | undefined> = [],
): ReadonlyArray<Fact> => {
  const uses = reports.map((report) => {
    if (report.kind === "compaction") return undefined
    const { kind: how, time: usedAt, digest = null, agent, project, seenBy, call } = report
    const skill = skillCalled(catalog, report.name)
    return (
      skill && {
        thread: thread.id,
        id: skill.id,
        name: skill.name,
        digest,
        how,
        agent,
        project,
        usedAt,
        seenBy,
        report: report.id,
        call,
      }
    )
  })
  const fresh = unrecorded(
    [...thread.rows.all(agentUses).values()],
    uses.filter((use) => use !== undefined),
  )
  const facts: Array<Fact> = []
  for (const [n, { kind, id }] of reports.entries()) {
    const use = uses[n]
    if (use && fresh.has(use)) facts.push(SkillUsedInAgent.make(use))
    else if (kind === "compaction" && thread.version + facts.length > 0 && !resets.includes(id))
      facts.push(ThreadReset.make({ thread: thread.id, report: id }))
  }
  return facts
}
