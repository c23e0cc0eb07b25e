import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { skillsOf } from "../../catalog/plugin/find.js"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { memberships } from "../../catalog/set/events.js"
import { isReadOnly, type Skill } from "../../catalog/skill/skill.js"
import { isPluginOn, isSwitchedOn, skills } from "../../catalog/skill/tables.js"
import { targetsOf } from "../../delivery/plan/links.js"
import { pluginSubject, type Subject, skillSubject } from "../../delivery/plan/subject.js"
import { teamOf } from "../../kernel/origin.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { readPreset, readSite, readText, recordKinds } from "./records.js"
import { byName, type Member, type PluginEntry, portable, type SkillEntry, type Snapshot } from "./snapshot.js"

const setsByMember = (catalog: Catalog) =>
  Arr.groupBy(catalog.all(memberships).values(), ({ kind, id }) => `${kind} ${id}`)

export const setsOf = (catalog: Catalog, kind: "skill" | "plugin", id: string): ReadonlyArray<string> =>
  catalog
    .derive(setsByMember)
    [`${kind} ${id}`]?.map(({ set }) => set)
    .sort() ?? []

const agentsOf = (catalog: Catalog, machine: string | undefined, subject: Subject | undefined) =>
  subject ? Arr.dedupe(targetsOf(catalog, machine, subject).flatMap(({ agent }) => agent ?? [])).sort() : []

const namedOf = (catalog: Catalog, skill: Skill) => ({
  name: skill.name,
  asked: skill.asked === skill.name ? undefined : skill.asked,
  scripts: skill.scripts,
  enabled: isSwitchedOn(catalog, skill),
  sets: setsOf(catalog, "skill", skill.id),
})

const skillEntry = (catalog: Catalog, machine: string | undefined, skill: Skill): SkillEntry => ({
  ...namedOf(catalog, skill),
  id: skill.id,
  kind: skill.kind,
  source: skill.source === "imported" ? "imported" : "user",
  origin: skill.origin && portable(skill.origin),
  upstream: skill.upstream,
  agents: agentsOf(catalog, machine, skillSubject(skill)),
  digest: skill.digest,
})

const pluginEntry = Effect.fnUntraced(function* (catalog: Catalog, machine: string | undefined, plugin: Plugin) {
  const { id, asked, version, license, format, whole, scripts, digest } = plugin
  const members = skillsOf(catalog, id).map(
    (skill): Member => ({
      ...namedOf(catalog, skill),
      kind: skill.kind === "command" ? "command" : "skill",
      path: skill.plugin?.path ?? "",
    }),
  )
  const entry: PluginEntry = {
    ...{ name: id, asked: asked === id ? undefined : asked, version, license, format, whole, scripts, digest },
    title: plugin.name,
    description: plugin.description && (yield* readText(plugin.description, id)),
    origin: portable(plugin.origin),
    enabled: isPluginOn(catalog, id),
    sets: setsOf(catalog, "plugin", id),
    agents: agentsOf(catalog, machine, pluginSubject(catalog, id)),
    skills: members,
    presets: yield* Effect.forEach(plugin.presets, readPreset),
    sites: yield* Effect.forEach(plugin.sites, readSite),
    skipped: JSON.parse(yield* readText(plugin.skipped, id)),
  }
  return entry
})

export const skillEntriesOf = (catalog: Catalog, machine: string | undefined): ReadonlyArray<SkillEntry> =>
  [...catalog.all(skills).values()]
    .filter((skill) => !isReadOnly(skill))
    .map((skill) => skillEntry(catalog, machine, skill))
    .sort(byName)

/** The user's own part of a whole catalog, with the links of `machine` if one is given. It reads no skill's files. */
export const snapshotOf = Effect.fnUntraced(function* (catalog: Catalog, machine?: string) {
  const ownPlugins = [...catalog.all(plugins).values()].filter((plugin) => !teamOf(plugin))
  const records = yield* Effect.forEach(recordKinds, (kind) =>
    Effect.map(kind.read(catalog), (found) => [kind.name, found] as const),
  )
  const snapshot: Snapshot = {
    skills: skillEntriesOf(catalog, machine),
    plugins: (yield* Effect.forEach(ownPlugins, (one) => pluginEntry(catalog, machine, one))).sort(byName),
    records: Object.fromEntries(records),
  }
  return snapshot
})
