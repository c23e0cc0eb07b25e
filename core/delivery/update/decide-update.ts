import * as Effect from "effect/Effect"
import { readBase, readFiles } from "../../catalog/content.js"
import { SkillImported } from "../../catalog/skill/events.js"
import { type Conflict, mergeFiles, type Side } from "../../files/merge.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { decideAdd } from "../../install/decide.js"
import { stage } from "../../install/stage.js"
import { Refused } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import { evolve } from "../../ledger/rows/project.js"
import { revised } from "../adopt/revise.js"
import type { Obtained } from "../lock/obtain.js"
import type { Project } from "../lock/open-project.js"
import { keyOf, type Pin, suppliedTo } from "../lock/pin.js"
import { localFiles, pinnedFiles } from "../lock/pinning.js"
import { withPendingBlobs } from "../plan/blob-collector.js"
import type { PlanContext } from "../plan/context.js"
import { addressOf, layOut } from "../plan/layout.js"
import { decideLinks, type LinkUpdate, targetsOf, userLayout, writtenLayout } from "../plan/links.js"
import { decidePins, lastWritten, type PinUpdate, placed, replaceableFor } from "../plan/pins.js"
import { subjectsOf } from "../plan/subject.js"
import type { Candidate } from "./candidates.js"
import { placedAt } from "./conflicts.js"

export interface Updating {
  readonly project: Project | undefined
  readonly candidates: ReadonlyArray<Candidate>
  /** The present files of the project's candidates, by `keyOf`. */
  readonly held: ReadonlyMap<string, Obtained>
  readonly prefer: Side | undefined
}

/** What an update does to one skill or plugin. */
export interface Revision {
  readonly candidate: Candidate
  readonly before: ReadonlyArray<LoadedFile>
  readonly after: ReadonlyArray<LoadedFile>
  readonly conflicts: ReadonlyArray<Conflict>
}

const merge = (
  candidate: Candidate,
  base: ReadonlyArray<LoadedFile>,
  before: ReadonlyArray<LoadedFile>,
  prefer: Side | undefined,
): Revision => {
  const { files, conflicts } = mergeFiles({ base, mine: before, theirs: candidate.upstream.files }, prefer)
  return { candidate, before, after: files, conflicts: prefer ? [] : placedAt(candidate.tracked.name, conflicts) }
}

const updatePins = Effect.fnUntraced(function* (
  context: PlanContext,
  project: Project,
  { candidates, held, prefer }: Updating,
) {
  const written = yield* lastWritten(context.catalog, context.machine, project)
  const revisions: Array<Revision> = []
  const updates: Array<PinUpdate> = []
  for (const candidate of candidates) {
    const { tracked, upstream, members, consent } = candidate
    const present = tracked.scope === "project" ? held.get(keyOf(tracked)) : undefined
    if (!present) continue
    const [old, before, last] = [present.pin, yield* present.content, written.get(keyOf(tracked))]
    const revision = merge(candidate, present.base, before, prefer)
    const files = pinnedFiles(upstream.files, project.fingerprint)
    const source = old.source && { ...old.source, commit: upstream.origin.commit }
    // A lock that carried everything goes on doing so until there is a commit to fetch it from.
    const supplied = source?.commit || suppliedTo(old).length > 0 ? files : []
    const pin: Pin = {
      ...old,
      source,
      scripts: consent,
      skills: members,
      files,
      local: localFiles(files, supplied, revision.after, project.fingerprint),
    }
    // git may have changed the lock since the folders were written, with or without them.
    const versions = [...(last ? [yield* readFiles(last.installed.digest, old.name)] : []), before]
    const folders = yield* project.foldersOf(old)
    const base = versions.flatMap((files) => layOut({ ...old, files }, folders))
    const next = yield* placed(context, project, pin, revision.after, last?.installed.copied)
    updates.push({ ...next, before: yield* replaceableFor(project, old, last), handling: { base, prefer } })
    revisions.push(revision)
  }
  return { ...(yield* decidePins(context, project, written, "update", updates)), revisions }
})

const updateLibrary = Effect.fnUntraced(function* (
  context: PlanContext,
  { candidates, prefer }: Updating,
  now: string,
) {
  const { catalog, collector, machine } = context
  const own = candidates.flatMap((candidate) =>
    candidate.tracked.scope === "library" ? [{ candidate, subject: candidate.tracked.subject }] : [],
  )
  const revisions: Array<Revision> = []
  const facts: Array<Fact> = []
  for (const { candidate, subject } of own) {
    if (JSON.stringify(catalog.derive(subjectsOf).get(subject.id)?.record) !== JSON.stringify(subject.record)) {
      return yield* new Refused({
        code: "changed-meanwhile",
        message: `${subject.name} changed while this was running. Run it again. Nothing was changed.`,
      })
    }
    const before = yield* readFiles(subject.record.digest, subject.name)
    const fetched = subject.kind === "skill" ? subject.record.upstream : undefined
    const revision = merge(candidate, fetched ? yield* readBase(fetched, subject.name) : before, before, prefer)
    revisions.push(revision)
    if (subject.kind !== "skill" || revision.conflicts.length > 0) continue
    const { origin, files } = candidate.upstream
    const merged = yield* revised(context, subject.record, revision.after, now)
    const skill = { ...merged, origin, upstream: collector.files(files), scripts: candidate.consent, updatedAt: now }
    facts.push(SkillImported.make({ skill, previous: subject.record }))
  }

  const plugins = own.flatMap(({ candidate: { upstream, consent } }) =>
    upstream.plugin ? [{ ...upstream.plugin, scripts: consent }] : [],
  )
  const staged = yield* stage({ skills: [], plugins })
  const upgraded = yield* decideAdd(evolve(catalog, facts), staged, { onConflict: "rename", upgrade: true, now })
  collector.add(upgraded.blobs)
  facts.push(...upgraded.facts)

  const updates: Array<LinkUpdate> = []
  const next = evolve(catalog, facts)
  const linked = yield* withPendingBlobs(
    collector.blobs,
    Effect.gen(function* () {
      for (const { subject: old } of own) {
        const [subject, targets] = [next.derive(subjectsOf).get(old.id) ?? old, targetsOf(catalog, machine, old)]
        const layout = yield* userLayout(catalog, old, targets)
        const handling = { base: yield* writtenLayout(old, layout), prefer }
        updates.push({ subject, targets, after: yield* userLayout(next, subject, targets), handling })
      }
      return yield* decideLinks(context, "update", updates)
    }),
  )
  return { facts: [...facts, ...linked.facts], steps: linked.steps, revisions }
})

/** Edits in the lock or the library are merged there. Edits made in a folder are merged into that folder alone. */
export const decideUpdate = Effect.fnUntraced(function* (context: PlanContext, updating: Updating, now: string) {
  const parts = [
    yield* updateLibrary(context, updating, now),
    ...(updating.project ? [yield* updatePins(context, updating.project, updating)] : []),
  ]
  const [steps, revisions] = [parts.flatMap(({ steps }) => steps), parts.flatMap(({ revisions }) => revisions)]
  const conflicts = [
    ...revisions.flatMap(({ conflicts }) => conflicts),
    ...steps.flatMap(({ place, conflicts }) => placedAt(addressOf(place), conflicts)),
  ]
  return { facts: parts.flatMap(({ facts }): ReadonlyArray<Fact> => facts), steps, revisions, conflicts }
})
