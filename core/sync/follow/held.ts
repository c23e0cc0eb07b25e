import { skillsOf } from "../../catalog/plugin/find.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { type Member, pluginMember, skillMember } from "../../catalog/set/members.js"
import { isEnabled, isPluginOn, skills } from "../../catalog/skill/tables.js"
import { teamOf } from "../../kernel/origin.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { PluginEntry, SkillEntry, Snapshot } from "../snapshot/snapshot.js"
import { PARENTS } from "../snapshot/to-files.js"
import type { Held } from "./tables.js"

/** What a snapshot offers a follower, by folder. A runnable skill needs trust on each machine, so it is left out. */
export const entriesOf = ({ skills, plugins }: Snapshot): ReadonlyMap<string, SkillEntry | PluginEntry> =>
  new Map<string, SkillEntry | PluginEntry>([
    ...skills.filter(({ kind }) => kind !== "runnable").map((one) => [`${PARENTS.skills}/${one.name}`, one] as const),
    ...plugins.map((one) => [`${PARENTS.plugins}/${one.name}`, one] as const),
  ])

/** The skills and plugins that a whole catalog has from a team, by their folders in its snapshot. */
export const heldFrom = (catalog: Catalog, url: string): ReadonlyMap<string, Member> =>
  new Map(
    [
      ...[...catalog.all(skills).values()].filter(({ plugin }) => !plugin).map(skillMember),
      ...[...catalog.all(plugins).values()].map(pluginMember),
    ]
      .filter(({ record }) => teamOf(record) === url)
      .map((member) => [member.record.origin?.path ?? "", member] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  )

/** The team's digest of what is held. Its own differs if scripts were dropped. */
export const versionOf = ({ record }: Member): string => `sha256:${record.origin?.commit}`

/** All that a follower reports. */
export const reportOf = (catalog: Catalog, url: string): Held => {
  const held = [...heldFrom(catalog, url).values()]
  const members = held.flatMap(({ kind, id }) => (kind === "plugin" ? skillsOf(catalog, id) : []))
  return [
    ...held.map((one) => ({
      name: one.record.asked,
      digest: versionOf(one),
      enabled: one.kind === "skill" ? isEnabled(catalog, one.record) : isPluginOn(catalog, one.id),
    })),
    ...members.map((skill) => ({ name: skill.asked, digest: skill.digest, enabled: isEnabled(catalog, skill) })),
  ]
}
