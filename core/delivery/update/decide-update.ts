import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBase, readFiles } from "../../catalog/content.js"
import { SkillImported } from "../../catalog/skill/events.js"
import { prepareOne } from "../../catalog/skill/prepared-skill.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills, skillsByName } from "../../catalog/skill/tables.js"
import { type Conflict, mergeFiles, type Resolution } from "../../files/merge.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { decideAdd, rowsToAdd } from "../../install/decide.js"
import type { StagedPlugin } from "../../install/stage.js"
import { Refused, remedy } from "../../kernel/errors.js"
import { samePlace } from "../../kernel/origin.js"
import type { Fact } from "../../ledger/events/definition.js"
import { evolve } from "../../ledger/rows/project.js"
import { type Selection, selecting, together } from "../../ledger/rows/selection.js"
import { revised } from "../adopt/revise.js"
import { render } from "../forms/generate.js"
import type { Project } from "../lock/open-project.js"
import { keyOf, type Pin, suppliedTo } from "../lock/pin.js"
import { localFiles, pinnedFiles, sourceFor } from "../lock/pinning.js"
import { withPendingBlobs } from "../plan/blob-collector.js"
import type { PlanContext } from "../plan/context.js"
import { addressOf } from "../plan/layout.js"
import { decideLinks, type LinkUpdate, targetsOf, userLayout, writtenLayout } from "../plan/links.js"
import { type Move, refuseBlocked } from "../plan/move.js"
import { decidePins, installedRows, lastWritten, type PinUpdate, placed, replaceableFor } from "../plan/pins.js"
import type { Step } from "../plan/step.js"
import { pluginKey, pluginSubject, skillSubject, subjectsKeyed } from "../plan/subject.js"
import { linkId, links } from "../tables.js"
import type { Candidate } from "./candidates.js"
import { placedAt } from "./conflicts.js"
import { requireUnchanged } from "./installed.js"

type Files = ReadonlyArray<LoadedFile>

/** An update that is wanted. */
export interface Wanted {
  readonly candidate: Candidate
  readonly resolution: Resolution | undefined
  /** For a pin: its present files, and those that the source gave. */
  readonly pinned?: { readonly base: Files; readonly before: Files } | undefined
  /** For a plugin in the library: its new version, hashed. */
  readonly staged?: StagedPlugin | undefined
}

/** Beyond this many skills, one read of the catalog is quicker than a read for each. */
const MOST_LOOKED_UP = 500

const stagedIn = (wanted: ReadonlyArray<Wanted>) => ({
  skills: [],
  plugins: wanted.flatMap(({ staged }) => staged ?? []),
})

/** The rows that `decideUpdate` reads. Undefined, for all of them, where the names that it will try are not known. */
export const rowsToUpdate = (machine: string, wanted: ReadonlyArray<Wanted>): Selection | undefined => {
  const staged = stagedIn(wanted)
  const own = wanted.flatMap(({ candidate: { tracked, upstream } }) =>
    tracked.scope === "library" && tracked.kind !== "plugin" ? [{ skill: tracked.record, upstream }] : [],
  )
  const isHandEdited = wanted.some(({ resolution }) => resolution !== undefined && typeof resolution !== "string")
  if (isHandEdited || own.length > MOST_LOOKED_UP || (own.length > 0 && staged.plugins.length > 0)) return undefined
  const names = own.flatMap(({ skill, upstream }) => [
    skill.name,
    `/${skill.name}`,
    skill.command,
    upstream.skills[0]?.draft.command,
  ])
  const keys = wanted.flatMap(({ candidate: { tracked } }) =>
    tracked.scope === "library" ? [tracked.kind === "plugin" ? pluginKey(tracked.name) : tracked.record.id] : [],
  )
  const members = staged.plugins.flatMap(({ skills }) => skills.map(({ prepared }) => prepared.id))
  return together([
    subjectsKeyed(machine, keys),
    rowsToAdd(staged, true),
    selecting(...names.flatMap((name) => (name ? [skillsByName.where(name)] : []))),
    selecting(...members.map((subject) => links.row(linkId({ machine, subject })))),
    ...(wanted.some(({ pinned }) => pinned) ? [installedRows(machine)] : []),
  ])
}

/** What an update does to one skill or plugin. With a conflict or an obstacle, it must not be committed. */
export interface Revision {
  readonly wanted: Wanted
  readonly base: Files
  readonly before: Files
  readonly after: Files
  readonly conflicts: ReadonlyArray<Conflict>
  /** Its steps in folders that hold the user's edits. */
  readonly editedFolders?: ReadonlyArray<Step>
  readonly obstacle?:
    | Refused<
        | "policy"
        | "findings"
        | "name-taken"
        | "read-only"
        | "changed-meanwhile"
        | "invalid-skill"
        | "invalid-pattern"
        | "invalid-variable"
        | "too-large"
        | "unsafe-path"
      >
    | undefined
}

const merge = (wanted: Wanted, base: Files, before: Files): Revision => {
  const { tracked, upstream } = wanted.candidate
  const { files, conflicts } = mergeFiles({ base, mine: before, theirs: upstream.files }, wanted.resolution)
  return { wanted, base, before, after: files, conflicts: placedAt(tracked.name, conflicts) }
}

/** Adds to each revision what the steps in its own folders ran into. */
const withFolderFaults = (
  revisions: ReadonlyArray<Revision>,
  moves: ReadonlyMap<Revision, Pick<Move, "after"> & { readonly before: ReadonlyArray<Step["place"]> }>,
  steps: ReadonlyArray<Step>,
) => {
  const stepAt = new Map(steps.map((step) => [addressOf(step.place), step]))
  return revisions.map((revision): Revision => {
    const { before = [], after = [] } = moves.get(revision) ?? {}
    const own = [...new Set([...before, ...after].map(addressOf))].flatMap((address) => stepAt.get(address) ?? [])
    const inFolders = own.flatMap(({ place, conflicts }) => placedAt(addressOf(place), conflicts))
    const blocked = Either.getOrUndefined(Either.flip(refuseBlocked(own, [remedy("take it in", "adopt")])))
    return {
      ...revision,
      conflicts: [...revision.conflicts, ...inFolders],
      editedFolders: own.filter(({ touched }) => touched),
      obstacle: revision.obstacle ?? blocked,
    }
  })
}

const updatePins = Effect.fnUntraced(function* (context: PlanContext, project: Project, all: ReadonlyArray<Wanted>) {
  const pins = all.flatMap(({ candidate: { tracked } }) => (tracked.scope === "project" ? [tracked.pin] : []))
  const written = yield* lastWritten(context.catalog, context.machine, project, pins)
  const revisions: Array<Revision> = []
  const updates = new Map<Revision, PinUpdate>()
  for (const wanted of all) {
    const { tracked, upstream, members, consent } = wanted.candidate
    if (tracked.scope !== "project" || !wanted.pinned) continue
    const [old, last] = [tracked.pin, written.get(keyOf(tracked))]
    const revision = merge(wanted, wanted.pinned.base, wanted.pinned.before)
    revisions.push(revision)
    if (revision.conflicts.length > 0) continue
    const files = pinnedFiles(upstream.files, project.fingerprint)
    const source = samePlace(tracked.origin, upstream.origin)
      ? old.source && { ...old.source, commit: upstream.origin.commit }
      : yield* sourceFor(project.root, upstream.origin)
    // A lock that carried everything goes on doing so until there is a commit to fetch it from.
    const supplied = source?.commit || suppliedTo(old).length > 0 ? files : []
    const local = localFiles(files, supplied, revision.after, project.fingerprint)
    const commands = old.layout && upstream.plugin?.draft.skills.filter(({ draft }) => draft.kind === "command")
    const pin: Pin = {
      ...old,
      source,
      scripts: consent,
      skills: members,
      commands: commands?.map(({ path }) => path),
      files,
      local,
    }
    // git may have changed the lock since the folders were written, with or without them.
    const versions = [
      ...(last ? [{ ...(last.pin ?? old), files: yield* readFiles(last.installed.digest, old.name) }] : []),
      { ...old, files: revision.before },
    ]
    const folders = yield* project.foldersOf(old)
    const base = versions.flatMap((version) => render(version, folders))
    updates.set(revision, {
      ...(yield* placed(context, project, pin, revision.after, last?.installed.copied)),
      before: yield* replaceableFor(project, old, last),
      handling: { base, prefer: wanted.resolution },
    })
  }
  const { facts, steps } = yield* decidePins(context, project, "update", [...updates.values()])
  return { facts, revisions: withFolderFaults(revisions, updates, steps) }
})

/** The record of a skill once it is updated. It keeps its id and name, whatever its source now calls it. */
const nextVersion = Effect.fnUntraced(function* (context: PlanContext, skill: Skill, revision: Revision, now: string) {
  const { upstream, consent: scripts } = revision.wanted.candidate
  const draft = upstream.skills[0]?.draft
  const fetched = { origin: upstream.origin, upstream: context.collector.files(upstream.files), updatedAt: now }
  if (skill.kind !== "runnable" || !draft) {
    const merged = yield* revised(context, skill, revision.after, now)
    return { ...merged, ...fetched, scripts, asked: draft?.name ?? skill.asked } satisfies Skill
  }
  // Trust is in one digest, so the new version has none.
  const { digest, card, blobs } = yield* prepareOne(draft, { source: skill.source })
  context.collector.add(blobs)
  return { ...skill, ...fetched, digest, card } satisfies Skill
})

const updateRecords = Effect.fnUntraced(function* (context: PlanContext, all: ReadonlyArray<Wanted>, now: string) {
  const revisions: Array<Revision> = []
  const facts: Array<Fact> = []
  const newCommands = new Set<string>()
  for (const wanted of all) {
    const { tracked } = wanted.candidate
    if (tracked.scope !== "library") continue
    yield* requireUnchanged(context.catalog, tracked)
    const before = yield* readFiles(tracked.record.digest, tracked.name)
    const list = tracked.kind === "skill" ? tracked.record.upstream : undefined
    const isEdited = list !== undefined && list !== tracked.record.digest
    const revision = merge(wanted, isEdited ? yield* readBase(list, tracked.name) : before, before)
    if (tracked.kind === "plugin" || revision.conflicts.length > 0) {
      revisions.push(revision)
      continue
    }
    const previous = tracked.record
    const record = Effect.gen(function* () {
      const skill = yield* nextVersion(context, previous, revision, now)
      const command = skill.command === previous.command ? null : skill.command
      if (command && newCommands.size === newCommands.add(command).size) {
        const message = `${skill.name} and another skill in this update both ask for ${command}.`
        return yield* new Refused({ code: "name-taken", message, facts: { name: skill.name, command } })
      }
      facts.push(SkillImported.make({ skill, previous }))
      return revision
    })
    revisions.push(yield* Effect.catchTag(record, "Refused", (obstacle) => Effect.succeed({ ...revision, obstacle })))
  }

  const staged = stagedIn(all)
  if (staged.plugins.length === 0) return { facts, revisions }
  const terms = { onConflict: "rename", upgrade: true, now } as const
  const upgraded = yield* decideAdd(evolve(context.catalog, facts), staged, terms)
  context.collector.add(upgraded.blobs)
  return { facts: [...facts, ...upgraded.facts], revisions }
})

/** Carries the edits in the user's folders over to the versions that `facts` give the library. */
const updateLinks = Effect.fnUntraced(function* (
  context: PlanContext,
  revisions: ReadonlyArray<Revision>,
  facts: ReadonlyArray<Fact>,
) {
  const { catalog, machine } = context
  const next = evolve(catalog, facts)
  const updates = new Map<Revision, LinkUpdate & { readonly before: ReadonlyArray<Step["place"]> }>()
  for (const revision of revisions) {
    const { tracked } = revision.wanted.candidate
    if (tracked.scope !== "library" || tracked.kind === "runnable") continue
    const [old, subject] = [catalog, next].map((rows) =>
      tracked.kind === "plugin"
        ? pluginSubject(rows, tracked.name)
        : skillSubject(rows.get(skills, tracked.record.id) ?? tracked.record),
    )
    const targets = old ? targetsOf(catalog, machine, old) : []
    if (!old || !subject || targets.length === 0) continue
    const before = yield* userLayout(catalog, old, targets)
    const handling = { base: yield* writtenLayout(old, before), prefer: revision.wanted.resolution }
    updates.set(revision, { subject, targets, before, after: yield* userLayout(next, subject, targets), handling })
  }
  if (updates.size === 0) return { facts, revisions }
  const linked = yield* decideLinks(context, "update", [...updates.values()])
  return { facts: [...facts, ...linked.facts], revisions: withFolderFaults(revisions, updates, linked.steps) }
})

/** Edits in the lock or the library are merged there. Edits made in a folder are merged into that folder alone. */
export const decideUpdate = Effect.fnUntraced(function* (
  context: PlanContext,
  project: Project | undefined,
  wanted: ReadonlyArray<Wanted>,
  now: string,
) {
  const records = yield* updateRecords(context, wanted, now)
  const parts = [
    yield* withPendingBlobs(context.collector.blobs, updateLinks(context, records.revisions, records.facts)),
    ...(project && wanted.some(({ pinned }) => pinned) ? [yield* updatePins(context, project, wanted)] : []),
  ]
  return {
    facts: parts.flatMap(({ facts }): ReadonlyArray<Fact> => facts),
    revisions: parts.flatMap(({ revisions }) => revisions),
  }
})
