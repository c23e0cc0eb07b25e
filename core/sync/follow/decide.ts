import { decideInstall, decideUninstall, decideUpgrade } from "../../catalog/plugin/decide.js"
import { skillsOf } from "../../catalog/plugin/find.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { decideRevocation } from "../../catalog/revocation/decide.js"
import { RevocationLifted } from "../../catalog/revocation/events.js"
import { revocationOf } from "../../catalog/revocation/find.js"
import { type Revocation, revocations } from "../../catalog/revocation/tables.js"
import { type Member, pluginMember, skillMember } from "../../catalog/set/members.js"
import { admit } from "../../catalog/skill/admit.js"
import { SkillImported, SkillRemoved } from "../../catalog/skill/events.js"
import { withSuffix } from "../../catalog/skill/name.js"
import { Names } from "../../catalog/skill/names.js"
import { commandFor, toSkill } from "../../catalog/skill/prepared-skill.js"
import { isSwitchedOn, skills } from "../../catalog/skill/tables.js"
import type { Staged, StagedPlugin } from "../../install/stage.js"
import type { Fact } from "../../ledger/events/definition.js"
import { evolve } from "../../ledger/rows/project.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { PluginEntry, SkillEntry } from "../snapshot/snapshot.js"
import { heldFrom } from "./held.js"

export const decideRemovals = (catalog: Catalog, leaving: ReadonlyArray<Member>): ReadonlyArray<Fact> =>
  leaving.flatMap((member) =>
    member.kind === "plugin"
      ? decideUninstall(catalog, member.record)
      : [SkillRemoved.make({ skill: member.record, enabled: isSwitchedOn(catalog, member.record) })],
  )

/** Makes `wanted` the revocations that the library has from a team. */
export const decideRevocations = (catalog: Catalog, url: string, wanted: ReadonlyArray<Revocation>) => [
  ...[...catalog.all(revocations).values()]
    .filter(({ team, name }) => team === url && !wanted.some((one) => one.name === name))
    .map(RevocationLifted.make),
  ...wanted.flatMap((revocation) => decideRevocation(catalog, revocation)),
]

const placePlugin = (catalog: Catalog, staged: StagedPlugin, held: Member | undefined, now: string) => {
  const former = held?.kind === "plugin" ? held.record : undefined
  let id = former?.id ?? staged.plugin.id
  for (let n = 2; !former && catalog.get(plugins, id); n++) id = withSuffix(staged.plugin.id, n)
  const plugin = { ...staged.plugin, id, createdAt: former?.createdAt ?? now, updatedAt: now }
  const prepared = staged.skills.map(({ prepared: one }) => ({ ...one, plugin: { id, path: one.plugin?.path ?? "" } }))
  const members = admit(catalog, prepared, { onConflict: "rename", now, outgoing: skillsOf(catalog, id) }).flatMap(
    (verdict) => ("skill" in verdict ? [verdict.skill] : []),
  )
  return {
    names: [id, ...members.map(({ name }) => name)],
    facts: former ? decideUpgrade(catalog, plugin, members, former) : decideInstall(catalog, plugin, members),
    blobs: [...staged.blobs, ...prepared.flatMap(({ blobs }) => blobs)],
  }
}

/**
 * Brings in what was staged. A new version keeps its name; a newcomer whose name is taken gets a number, and the holder
 * is left alone. `barredFor` says why something of these names must stay out.
 */
export const decideArrivals = (
  catalog: Catalog,
  url: string,
  staged: Staged,
  barredFor: (names: ReadonlyArray<string>) => string | undefined,
  now: string,
) => {
  const [held, names, barred] = [heldFrom(catalog, url), new Names(catalog), new Map<string, string>()]
  const taken: Array<Omit<ReturnType<typeof placePlugin>, "names">> = []
  const take = (path: string, arrival: ReturnType<typeof placePlugin>) => {
    const reason = barredFor(arrival.names)
    if (reason) barred.set(path, reason)
    else taken.push(arrival)
    return reason ? [] : arrival.facts
  }
  // Those whose own names are free choose first, so that no numbered name takes one of them.
  const isTaken = ({ prepared }: Staged["skills"][number]) => Number(!!names.conflict(prepared.asked, null))
  for (const { path, prepared } of staged.skills.toSorted((a, b) => isTaken(a) - isTaken(b))) {
    const old = held.get(path)
    const previous = old?.kind === "skill" ? old.record : undefined
    const place = previous
      ? { name: previous.name, command: commandFor(prepared.command, previous.name) }
      : names.free(prepared)
    const keepsCommand = previous && names.conflict(place.name, place.command, previous)
    const skill = toSkill(prepared, keepsCommand ? { ...place, command: previous.command } : place, now, previous)
    names.take(skill)
    take(path, { names: [skill.name], facts: [SkillImported.make({ skill, previous })], blobs: [...prepared.blobs] })
  }
  let after = evolve(
    catalog,
    taken.flatMap(({ facts }) => facts),
  )
  for (const plugin of staged.plugins) {
    after = evolve(after, take(plugin.path, placePlugin(after, plugin, held.get(plugin.path), now)))
  }
  return { facts: taken.flatMap(({ facts }) => facts), blobs: taken.flatMap(({ blobs }) => blobs), barred }
}

/** Those of a team's skills and plugins that it has disabled or revoked. */
export const switchedOffBy = (
  catalog: Catalog,
  url: string,
  entries: ReadonlyMap<string, SkillEntry | PluginEntry>,
): ReadonlyArray<Member> =>
  [...heldFrom(catalog, url)].flatMap(([folder, member]) => {
    const entry = entries.get(folder)
    const parts = entry && "title" in entry ? entry.skills.filter(({ enabled }) => !enabled) : []
    const members = member.kind === "plugin" ? skillsOf(catalog, member.id) : []
    const isRevoked = (record: Member["record"]) => revocationOf(catalog, record)?.team === url
    return [
      ...(entry?.enabled === false || isRevoked(member.record) ? [member] : []),
      ...members
        .filter((skill) => isRevoked(skill) || parts.some(({ path }) => path === skill.plugin?.path))
        .map(skillMember),
    ]
  })

/** The skills and plugins that have these ids. */
export const membersWith = (catalog: Catalog, ids: ReadonlyArray<string>): ReadonlyArray<Member> =>
  ids.flatMap((id): ReadonlyArray<Member> => {
    const [skill, plugin] = [catalog.get(skills, id), catalog.get(plugins, id)]
    return skill ? [skillMember(skill)] : plugin ? [pluginMember(plugin)] : []
  })
