// Turns the difference between two snapshots into the ordinary events that make it.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import {
  decideInstall,
  decideToggle as decidePluginToggle,
  decideUninstall,
  decideUpgrade,
} from "../catalog/plugin/decide.js"
import { skillsOf } from "../catalog/plugin/find.js"
import { plugins } from "../catalog/plugin/tables.js"
import { AddedToSet, type Membership, RemovedFromSet } from "../catalog/set/events.js"
import { describeConflict } from "../catalog/skill/admit.js"
import { decideRemove, decideToggle } from "../catalog/skill/decide.js"
import { SkillCreated, SkillEdited, SkillImported } from "../catalog/skill/events.js"
import { Names } from "../catalog/skill/names.js"
import { commandFor, toPrepared, toSkill } from "../catalog/skill/prepared-skill.js"
import type { Draft } from "../catalog/skill/read/draft.js"
import type { Skill } from "../catalog/skill/skill.js"
import { skills } from "../catalog/skill/tables.js"
import { destinationOf } from "../delivery/agents/destination.js"
import { twoFolderAgents } from "../delivery/agents/user-folders.js"
import { targetsWith } from "../delivery/plan/decide-link.js"
import { decideLinkChange, targetsOf } from "../delivery/plan/links.js"
import { pluginSubject, type Subject, skillSubject } from "../delivery/plan/subject.js"
import { packFiles } from "../files/file-list.js"
import { stage } from "../install/stage.js"
import { type Blob, blobOf, Sha256 } from "../kernel/digest.js"
import { Refused } from "../kernel/errors.js"
import type { Origin } from "../kernel/origin.js"
import type { Fact } from "../ledger/events/definition.js"
import type { ProposedChange } from "../ledger/gate.js"
import { evolve } from "../ledger/rows/project.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { differing, pluginKey, skillKey } from "./changes.js"
import type { Content } from "./content.js"
import { pluginDraft, skillDraft } from "./snapshot/drafts.js"
import { setsOf } from "./snapshot/from-library.js"
import { recordKinds } from "./snapshot/records.js"
import { type PluginEntry, portable, type SkillEntry, type Snapshot, sameValue } from "./snapshot/snapshot.js"
import { foldersOf } from "./snapshot/to-files.js"

export interface Receiving {
  /** The whole catalog. */
  readonly catalog: Catalog
  readonly machine: string
  readonly content: Content
  /** The id that a snapshot's skill has or gets in this library. */
  readonly localId: (id: string) => string
  readonly now: string
}

interface Context extends Receiving {
  readonly names: Names
}

/** A skill gets the command that its text asks for, else its own name, else none. */
const place = ({ names }: Context, name: string, wanted: Draft["command"]) => {
  const conflict = names.conflict(name, null)
  if (conflict) return new Refused({ code: "name-taken", message: `${describeConflict(conflict)}.` })
  const command = [commandFor(wanted, name), `/${name}`].find((one) => !names.conflict(name, one)) ?? null
  return Effect.succeed({ name, command })
}

/** This machine's own record of an origin says more than the one that travels. */
const originFor = (held: Origin | undefined, arriving: Origin) =>
  held && sameValue(portable(held), arriving) ? held : arriving

const setFacts = (
  catalog: Catalog,
  member: Omit<Membership, "set">,
  sets: ReadonlyArray<string>,
): ReadonlyArray<Fact> => {
  const held = setsOf(catalog, member.kind, member.id)
  return [
    ...Arr.difference(sets, held).map((set) => AddedToSet.make({ set, ...member })),
    ...Arr.difference(held, sets).map((set) => RemovedFromSet.make({ set, ...member })),
  ]
}

const choicesOf = (catalog: Catalog, skill: Skill, { enabled, sets }: Pick<SkillEntry, "enabled" | "sets">) => [
  ...decideToggle(catalog, skill, enabled),
  ...setFacts(catalog, { kind: "skill", id: skill.id, name: skill.name }, sets),
]

/** The events hold no files: folders follow the links, and anything of the user's that is in the way stays. */
const linkFacts = Effect.fnUntraced(function* (
  { catalog, machine }: Context,
  subject: Subject,
  agents: ReadonlyArray<string>,
) {
  const linked = targetsOf(catalog, machine, subject)
  const kept = linked.filter(({ agent }) => agent === undefined || agents.includes(agent))
  const added = agents.filter((id) => !linked.some(({ agent }) => agent === id))
  if (added.length === 0 && kept.length === linked.length) return []
  const destination = yield* destinationOf({ agents: added, global: true })
  const targets = yield* targetsWith(kept, subject, destination, yield* twoFolderAgents)
  return decideLinkChange(catalog, {
    machine,
    action: added.length > 0 ? "link" : "unlink",
    subject,
    targets,
    swaps: [],
  })
})

const withoutChoices = ({ enabled: _, sets: __, agents: ___, ...rest }: SkillEntry | PluginEntry) =>
  "skills" in rest ? { ...rest, skills: rest.skills.map(({ enabled: _, sets: __, ...member }) => member) } : rest

const isSameVersion = <A extends SkillEntry | PluginEntry>(before: A | undefined, after: A | undefined) =>
  before !== undefined && after !== undefined && sameValue(withoutChoices(before), withoutChoices(after))

const readSkill = Effect.fnUntraced(function* (context: Context, entry: SkillEntry, previous: Skill | undefined) {
  const [{ content, localId, now }, sha256] = [context, yield* Sha256]
  const { name, asked = name, source, scripts, digest, upstream } = entry
  const draft = yield* skillDraft(entry, yield* content.read(digest, name))
  // A signature holds only for the files that it was checked against.
  const held = entry.kind === "runnable" && upstream !== previous?.upstream ? undefined : previous?.origin
  const origin = entry.origin && originFor(held, entry.origin)
  const prepared = toPrepared(sha256, localId(entry.id), draft, { source, scripts, origin })
  const skill = toSkill({ ...prepared, asked, upstream }, yield* place(context, name, draft.command), now, previous)
  context.names.take(skill)
  const isNewBase = upstream && upstream !== digest && upstream !== previous?.upstream
  const base = isNewBase ? packFiles(sha256, yield* content.read(upstream, name)).blobs : []
  const isImport = origin && !sameValue(origin, previous?.origin)
  const fact: Fact = isImport
    ? SkillImported.make({ skill, previous })
    : previous
      ? SkillEdited.make({ skill, previous })
      : SkillCreated.make({ skill })
  return { skill, facts: [fact], blobs: [...prepared.blobs, ...base] }
})

const receiveSkill = Effect.fnUntraced(function* (context: Context, before?: SkillEntry, after?: SkillEntry) {
  const { catalog, localId } = context
  const previous = before && catalog.get(skills, localId(before.id))
  if (!after) return { facts: previous ? (yield* decideRemove(catalog, previous)).facts : [], blobs: [] }
  const { skill, facts, blobs } =
    previous && isSameVersion(before, after)
      ? { skill: previous, facts: [], blobs: [] }
      : yield* readSkill(context, after, previous)
  const links = skill.kind === "skill" ? yield* linkFacts(context, skillSubject(skill), after.agents) : []
  return { facts: [...facts, ...choicesOf(catalog, skill, after), ...links], blobs }
})

const readPlugin = Effect.fnUntraced(function* (context: Context, entry: PluginEntry) {
  const { catalog, content, now } = context
  const [former, outgoing] = [catalog.get(plugins, entry.name), skillsOf(catalog, entry.name)]
  const draft = yield* pluginDraft(entry, yield* content.read(entry.digest, entry.name))
  const planned = { path: "", draft, origin: originFor(former?.origin, entry.origin), scripts: entry.scripts }
  const staged = (yield* stage({ skills: [], plugins: [planned] })).plugins
  const [facts, blobs] = [[] as Fact[], [] as Blob[]]
  for (const { plugin: version, skills: read, blobs: own } of staged) {
    const members: Array<Skill> = []
    for (const [{ prepared }, { name, asked = name, path, kind }] of Arr.zip(read, entry.skills)) {
      const previous = outgoing.find((one) => one.plugin?.path === path && one.kind === kind)
      const skill = toSkill({ ...prepared, asked }, yield* place(context, name, prepared.command), now, previous)
      context.names.take(skill)
      members.push(skill)
      blobs.push(...prepared.blobs)
    }
    const plugin = { ...version, asked: entry.asked ?? entry.name, createdAt: former?.createdAt ?? now, updatedAt: now }
    facts.push(...(former ? decideUpgrade(catalog, plugin, members, former) : decideInstall(catalog, plugin, members)))
    blobs.push(...own)
  }
  return { facts, blobs }
})

const receivePlugin = Effect.fnUntraced(function* (context: Context, before?: PluginEntry, after?: PluginEntry) {
  const former = before && context.catalog.get(plugins, before.name)
  if (!after) return { facts: former ? decideUninstall(context.catalog, former) : [], blobs: [] }
  const { facts, blobs } = isSameVersion(before, after) ? { facts: [], blobs: [] } : yield* readPlugin(context, after)
  const catalog = evolve(context.catalog, facts)
  const subject = pluginSubject(catalog, after.name)
  if (subject?.kind !== "plugin") return { facts, blobs }
  const choices = [
    ...decidePluginToggle(catalog, subject.record, after.enabled),
    ...setFacts(catalog, { kind: "plugin", id: after.name, name: after.name }, after.sets),
    ...skillsOf(catalog, after.name).flatMap((skill) =>
      after.skills.flatMap((member) => (member.name === skill.name ? choicesOf(catalog, skill, member) : [])),
    ),
    ...(yield* linkFacts({ ...context, catalog }, subject, after.agents)),
  ]
  return { facts: [...facts, ...choices], blobs }
})

/** By `skillKey` or `pluginKey`: the events that take each from one snapshot to the next, or why it is refused. */
export const receive = Effect.fn("receive")(function* (receiving: Receiving, from: Snapshot, to: Snapshot) {
  const [{ catalog, content, localId }, sha256] = [receiving, yield* Sha256]
  const held = new Set(foldersOf(from).values())
  yield* content.load(new Set([...foldersOf(to).values()].filter((digest) => !held.has(digest))))
  const context = { ...receiving, names: new Names(catalog) }
  const changedSkills = differing(from.skills, to.skills, skillKey)
  const changedPlugins = differing(from.plugins, to.plugins, pluginKey)
  // Every name that may move is freed first, so that two skills can swap theirs.
  const moving = [
    ...changedSkills.flatMap(({ before, after }) =>
      before && !isSameVersion(before, after) ? (catalog.get(skills, localId(before.id)) ?? []) : [],
    ),
    ...changedPlugins.flatMap(({ before, after }) =>
      before && !isSameVersion(before, after) ? skillsOf(catalog, before.name) : [],
    ),
  ]
  for (const skill of moving) context.names.release(skill)

  const [changes, refused] = [new Map<string, ProposedChange>(), new Map<string, string>()]
  const refuse = (key: string) => (refusal: Refused) => Effect.succeed(void refused.set(key, refusal.message))
  for (const { key, before, after } of changedSkills) {
    const change = yield* Effect.catchTag(receiveSkill(context, before, after), "Refused", refuse(key))
    if (change) changes.set(key, change)
  }
  for (const { key, before, after } of changedPlugins) {
    const change = yield* Effect.catchTag(receivePlugin(context, before, after), "Refused", refuse(key))
    if (change) changes.set(key, change)
  }

  const blobs: Array<Blob> = []
  const store = (text: string) => {
    const blob = blobOf(sha256, text)
    blobs.push(blob)
    return blob.digest
  }
  const facts = recordKinds.flatMap((kind) =>
    differing(kind.in(from), kind.in(to), kind.key).flatMap(({ key, after }) =>
      kind.change(catalog, key, after, store),
    ),
  )
  changes.set("records", { facts, blobs })
  return { changes, refused }
})
