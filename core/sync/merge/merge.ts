// The rules by which two snapshots become one. Where one value must win, it is theirs, which other machines have seen.
import * as Arr from "effect/Array"
import { type FileListDigest, hexOf } from "../../kernel/digest.js"
import { keyed, pluginKey, skillKey } from "../changes.js"
import { type RecordKind, recordKinds } from "../snapshot/records.js"
import {
  byName,
  type Member,
  type PluginEntry,
  type SkillEntry,
  type Snapshot,
  sameValue,
} from "../snapshot/snapshot.js"
import { conflictName, type SyncConflict } from "./conflict.js"

export interface Sides<A> {
  readonly base: A
  readonly mine: A
  readonly theirs: A
}

const pick = <A>(base: A, mine: A, theirs: A): A => (sameValue(theirs, base) ? mine : theirs)

const mergeLists = (base: ReadonlyArray<string> = [], mine: ReadonlyArray<string>, theirs: ReadonlyArray<string>) =>
  Arr.union(mine, theirs)
    .filter((one) => !base.includes(one) || (mine.includes(one) && theirs.includes(one)))
    .sort()

type Named = Pick<Member, "name" | "enabled" | "sets">

const mergeNamed = (base: Named | undefined, mine: Named, theirs: Named): Named => ({
  name: pick(base?.name, mine.name, theirs.name) ?? theirs.name,
  enabled: pick(base?.enabled ?? true, mine.enabled, theirs.enabled),
  sets: mergeLists(base?.sets, mine.sets, theirs.sets),
})

export const aligned = <A>({ base, mine, theirs }: Sides<ReadonlyArray<A>>, key: (item: A) => string) => {
  const [o, a, b] = [keyed(base, key), keyed(mine, key), keyed(theirs, key)]
  return [...new Set([...b.keys(), ...a.keys()])].map((key) => ({
    key,
    base: o.get(key),
    mine: a.get(key),
    theirs: b.get(key),
  }))
}

export const partOf = <A>({ base, mine, theirs }: Sides<Snapshot>, part: (side: Snapshot) => A): Sides<A> => ({
  base: part(base),
  mine: part(mine),
  theirs: part(theirs),
})

/** Without a base, two copies of one upstream version have that in common. */
export const baseFilesOf = (base: SkillEntry | undefined, mine: SkillEntry, theirs: SkillEntry) =>
  base?.digest ?? (mine.upstream === theirs.upstream ? mine.upstream : undefined)

const provenanceOf = ({ kind, source, asked, scripts, origin, upstream }: SkillEntry) => ({
  ...{ kind, source, asked, scripts, origin, upstream },
})

const mergeProvenance = (base: SkillEntry | undefined, mine: SkillEntry, theirs: SkillEntry) => {
  const [own, other] = [provenanceOf(mine), provenanceOf(theirs)]
  const chosen = base ? pick(provenanceOf(base), own, other) : theirs.origin || !mine.origin ? other : own
  const upstream = chosen.upstream ?? (sameValue(chosen.origin, mine.origin) ? mine.upstream : undefined)
  return { ...chosen, upstream }
}

const memberKey = ({ kind, path }: Member) => `${kind} ${path}`

/** A plugin without what its user decides. */
const versionOf = ({ enabled: _, sets: __, agents: ___, skills, ...version }: PluginEntry) => ({
  ...version,
  skills: skills.map(memberKey).sort(),
})

export interface Terms {
  /** By `skillKey`, the merged files of the skills that both sides edited. One that is missing has overlapping edits. */
  readonly merged: ReadonlyMap<string, FileListDigest>
  /** Names that nothing may take. */
  readonly reserved: ReadonlyArray<string>
  readonly hex: (text: string) => string
}

export interface Merged {
  readonly snapshot: Snapshot
  readonly conflicts: ReadonlyArray<SyncConflict>
  /** By the key of each skill that holds my side of an overlap, the key of the one it was set aside from. */
  readonly copies: ReadonlyMap<string, string>
}

type Report = (conflict: SyncConflict) => void

/** What only one side has: it is new, or the other removed it. An edit beats a removal. */
const survivor = <A extends SkillEntry | PluginEntry>(
  kind: string,
  base: A | undefined,
  one: A | undefined,
  report: Report,
) => {
  if (!one || !base) return one ? [one] : []
  if (one.digest === base.digest && one.name === base.name) return []
  report({ kind, name: one.name, reason: "removal" })
  return [one]
}

const mergeSkills = (sides: Sides<Snapshot>, { merged }: Terms, report: Report) => {
  const overlaps: Array<SkillEntry> = []
  const all = aligned(
    partOf(sides, ({ skills }) => skills),
    skillKey,
  )
  const skills = all.flatMap(({ key, base, mine, theirs }): ReadonlyArray<SkillEntry> => {
    if (!mine || !theirs) return survivor("skill", base, mine ?? theirs, report)
    if (sameValue(mine, theirs)) return [theirs]
    const from = baseFilesOf(base, mine, theirs)
    const isOneSided = [from, theirs.digest].includes(mine.digest) || theirs.digest === from
    const digest = isOneSided ? pick(from, mine.digest, theirs.digest) : merged.get(key)
    // A runnable skill is a release, and its manifest fixes its name.
    if (!digest && mine.kind === "runnable") report({ kind: "skill", name: mine.name, reason: "replaced" })
    else if (!digest) overlaps.push(mine)
    return [
      {
        ...theirs,
        ...(digest && { ...mergeProvenance(base, mine, theirs), digest }),
        ...mergeNamed(base, mine, theirs),
        agents: mergeLists(base?.agents, mine.agents, theirs.agents),
      },
    ]
  })
  const copies = new Map<string, string>()
  for (const mine of overlaps) {
    const name = conflictName(mine.name, hexOf(mine.digest))
    report({ kind: "skill", name: mine.name, reason: "overlap", keptAs: name })
    if (skills.some((skill) => skill.name === name && skill.digest === mine.digest)) continue
    let id = `copy:${name}`
    while (all.some(({ key }) => key === skillKey({ id }))) id += "+"
    skills.push({ ...mine, id, name, asked: mine.asked ?? mine.name, sets: [], agents: [] })
    copies.set(skillKey({ id }), skillKey(mine))
  }
  return { skills, copies }
}

/** A plugin is one version of someone's release, so its files are never merged. */
const mergePlugins = (sides: Sides<Snapshot>, report: Report) =>
  aligned(
    partOf(sides, ({ plugins }) => plugins),
    pluginKey,
  ).flatMap(({ base, mine, theirs }): ReadonlyArray<PluginEntry> => {
    if (!mine || !theirs) return survivor("plugin", base, mine ?? theirs, report)
    const chosen = base && sameValue(versionOf(base), versionOf(theirs)) ? mine : theirs
    if (![chosen.digest, base?.digest].includes(mine.digest))
      report({ kind: "plugin", name: mine.name, reason: "replaced" })
    const [o, a, b] = [base, mine, theirs].map((side) => keyed(side?.skills ?? [], memberKey))
    const skills = chosen.skills.map((member) => {
      const [was, own, other] = [o, a, b].map((members) => members?.get(memberKey(member)))
      return own && other ? { ...member, ...mergeNamed(was, own, other) } : member
    })
    const agents = mergeLists(base?.agents, mine.agents, theirs.agents)
    return [{ ...chosen, ...mergeNamed(base, mine, theirs), agents, skills }]
  })

const mergeRecords = (kind: RecordKind, sides: Sides<Snapshot>, { hex }: Terms, report: Report) =>
  aligned(partOf(sides, kind.in), kind.key).flatMap(({ key, base, mine, theirs }) => {
    if (kind.permanent) return [theirs ?? mine]
    if (sameValue(mine, base) || sameValue(mine, theirs)) return theirs ? [theirs] : []
    if (sameValue(theirs, base)) return mine ? [mine] : []
    const both =
      mine && theirs
        ? kind.keepBoth?.(mine, theirs, (name) => conflictName(name, hex(JSON.stringify(mine))))
        : undefined
    const reason = !mine || !theirs ? "removal" : both ? "overlap" : "replaced"
    report({ kind: kind.name, name: key, reason, keptAs: both?.map(kind.key).find((other) => other !== key) })
    return both ?? [theirs ?? mine]
  })

/** Gives each skill a name of its own. Whichever has a name in the repository keeps it. */
const withUniqueNames = (snapshot: Snapshot, theirs: Snapshot, { reserved, hex }: Terms, report: Report): Snapshot => {
  const placeOf = (plugin: PluginEntry, member: Member) => `${pluginKey(plugin)} ${memberKey(member)}`
  const claimsIn = ({ skills, plugins }: Snapshot) =>
    new Map([
      ...plugins.flatMap((plugin) => plugin.skills.map((one) => [placeOf(plugin, one), one.name] as const)),
      ...skills.map((skill) => [skillKey(skill), skill.name] as const),
    ])
  const [settled, taken, moved] = [claimsIn(theirs), new Set(reserved), new Map<string, string>()]
  const [late, early] = Arr.partition(claimsIn(snapshot), ([key, name]) => settled.get(key) === name)
  for (const [key, wanted] of [...early, ...late]) {
    let name = wanted
    while (taken.has(name)) name = conflictName(wanted, hex(key + name))
    taken.add(name)
    if (name === wanted) continue
    moved.set(key, name)
    report({ kind: "skill", name: wanted, reason: "name", keptAs: name })
  }
  const named = <A extends Member | SkillEntry>(one: A, key: string): A => {
    const name = moved.get(key) ?? one.name
    const asked = one.asked ?? one.name
    return { ...one, name, asked: asked === name ? undefined : asked }
  }
  return {
    ...snapshot,
    skills: snapshot.skills.map((skill) => named(skill, skillKey(skill))),
    plugins: snapshot.plugins.map((plugin) => ({
      ...plugin,
      skills: plugin.skills.map((member) => named(member, placeOf(plugin, member))).sort(byName),
    })),
  }
}

export const mergeSnapshots = (sides: Sides<Snapshot>, terms: Terms): Merged => {
  const conflicts: Array<SyncConflict> = []
  const report: Report = (conflict) => conflicts.push(conflict)
  const { skills, copies } = mergeSkills(sides, terms, report)
  const plugins = mergePlugins(sides, report)
  const records = Object.fromEntries(recordKinds.map((kind) => [kind.name, mergeRecords(kind, sides, terms, report)]))
  return { snapshot: withUniqueNames({ skills, plugins, records }, sides.theirs, terms, report), conflicts, copies }
}
