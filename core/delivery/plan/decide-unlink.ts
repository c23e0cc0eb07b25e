import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readFiles } from "../../catalog/content.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, Refused, remedy, retryWith, type Warning } from "../../kernel/errors.js"
import { destinationOf, hasReaders, installedAgents, type Placement } from "../agents/destination.js"
import { asLinked, oneFolderEach, twoFolderAgents } from "../agents/user-folders.js"
import { pinText } from "../lock/lock.js"
import { findPin, type Project, partPaths, type Readers } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { outlineOf } from "../lock/pinning.js"
import { below } from "../paths.js"
import { AgentFolders, type InstallPath } from "../port.js"
import { sameTarget, type Target } from "../tables.js"
import type { PlanContext } from "./context.js"
import { addressOf, type FolderContent, ownPathIn } from "./layout.js"
import { decideLinks, foldersFor, targetsOf, userLayout } from "./links.js"
import { partsNamed, withoutParts } from "./parts.js"
import { decidePins, type LastWritten, lastWritten, type PinUpdate, placed, replaceableFor } from "./pins.js"
import { loadAll } from "./step.js"
import { findSubject, partsOf, pathInPlugin } from "./subject.js"

/** A reader of a folder: an agent, or a folder named by its path. */
const readerOf = ({ agent, folder }: Target) => agent ?? folder

/** Which readers stay. `universal` stands for whoever reads its folder, so it goes with any of them. */
const staying = (linked: ReadonlyArray<Target>, leaving: ReadonlyArray<Target>) =>
  leaving.length === 0
    ? []
    : linked.filter(
        (target) =>
          !leaving.some(
            (gone) => sameTarget(gone, target) || (target.agent === "universal" && gone.folder === target.folder),
          ),
      )

/** Agents that share a folder cannot be told apart, and the user is told so. */
const sharing = (
  name: string,
  linked: ReadonlyArray<Target>,
  leaving: ReadonlyArray<Target>,
  installed: ReadonlyArray<Target>,
  rest: ReadonlyArray<Target> = staying(linked, leaving),
) => {
  return leaving.flatMap((gone): ReadonlyArray<Warning> => {
    const beside = (targets: ReadonlyArray<Target>) =>
      targets.filter(({ folder }) => folder === gone.folder).map(readerOf)
    const [holders, others] = [beside(rest), Arr.difference(beside(installed), beside(leaving))]
    const message =
      holders.length > 0
        ? `${readerOf(gone)} still sees ${name}: it shares ${gone.folder} with ${holders.join(" and ")}. Unlink that too to remove it.`
        : beside(linked).length === 0
          ? `${name} was not linked for ${readerOf(gone)}.`
          : others.length > 0 && `${gone.folder} is shared, so ${name} is gone for ${others.join(" and ")} as well.`
    return message ? [{ code: beside(linked).length === 0 ? "not-linked" : "shared-folder", message }] : []
  })
}

const targetsIn = (project: Project, { agents, dirs = [] }: Readers) =>
  Effect.forEach(
    [...agents.map((agent) => ({ agent, dir: undefined })), ...dirs.map((dir) => ({ agent: undefined, dir }))],
    ({ agent, dir }) =>
      Effect.map(project.foldersOf({ agents: agent ? [agent] : [], dirs: dir ? [dir] : [] }), ([folder]) => ({
        agent,
        dir,
        folder: folder?.path ?? "",
      })),
  )

/** A symlink to a copy that is going needs a copy of its own. */
const copiesForSymlinks = Effect.fnUntraced(function* (
  pin: Pin,
  kept: ReadonlyArray<InstallPath>,
  gone: ReadonlyArray<InstallPath>,
) {
  const disk = yield* AgentFolders
  const layout: Array<FolderContent> = []
  for (const place of kept.map((folder) => ownPathIn(folder, pin))) {
    const found = yield* disk.look(place)
    const original = gone
      .map((folder) => ownPathIn(folder, pin))
      .find((home) => found.kind === "link" && found.leadsTo === addressOf(home))
    const copy = original && (yield* disk.look(original))
    if (copy?.kind === "folder") layout.push({ ...place, files: yield* loadAll(copy.files, pin.name) })
  }
  return layout
})

const partPlacements = (
  names: ReadonlyArray<string>,
  id: string,
  scope: Placement["scope"],
  folders: ReadonlyArray<string>,
) =>
  names
    .filter((name) => folders.length > 0 && name.startsWith(`${id}:`))
    .map((name): Placement => ({ name, kind: "skill", scope, folders }))

/** Writes a plugin again for fewer parts or readers, from the files that were installed. */
const relaid = Effect.fnUntraced(function* (
  context: PlanContext,
  project: Project,
  pin: Pin,
  { old, last }: { readonly old: Pin; readonly last: LastWritten | undefined },
) {
  const { name } = pin
  const isComplete = last?.files.length === outlineOf(old, project.fingerprint).files.length
  const plain = (one: Pin) => pinText({ ...one, whole: undefined, generated: undefined })
  if (!last?.pin || !isComplete || plain(last.pin) !== plain(old)) {
    return yield* new Refused({
      code: "changed-meanwhile",
      message: `${name} is not installed here as it is pinned, so its folders cannot be written again. Nothing was changed.`,
      facts: { name },
      remedies: [remedy("install it first", "install")],
    })
  }
  return yield* placed(context, project, pin, yield* readFiles(last.installed.digest, name), last.installed.copied)
})

export const unpin = Effect.fnUntraced(function* (
  context: PlanContext,
  project: Project,
  readers: Readers,
  names: ReadonlyArray<string>,
  force: boolean,
) {
  const leaving = yield* targetsIn(project, readers)
  const present = yield* Effect.orElseSucceed(
    targetsIn(project, { agents: (yield* installedAgents).map(({ id }) => id) }),
    () => [],
  )
  const pins = yield* Effect.forEach(names, (name) =>
    Either.fromNullable(findPin(project, name), () => {
      const hint = didYouMean(
        name,
        Array.from(project.pins.values(), (pin) => pin.name),
      )
      return new NotFound({
        code: "not-found",
        message: `"${name}" is not linked in ${project.root}.${hint}`,
        facts: { name },
        remedies: hint ? undefined : [retryWith("look in your own folders", { global: true })],
      })
    }),
  )
  const written = yield* lastWritten(context.catalog, context.machine, project, pins)
  const [updates, unlinked, warnings]: [Array<PinUpdate>, Array<Placement>, Array<Warning>] = [[], [], []]
  const parts = partsNamed(names, context.catalog, project)
  for (const old of new Set(pins)) {
    const { kind, name } = old
    const linked = yield* targetsIn(project, old)
    const removed = parts.get(name)
    if (removed && staying(linked, leaving).length > 0) {
      return yield* new Refused({
        code: "invalid-input",
        message: `A project gives the same part of ${name} to all its agents. Nothing was changed.`,
        facts: { name },
        remedies: [remedy("unlink it for all of them", "unlink", { names })],
      })
    }
    const only = removed && withoutParts(old.only, removed, partPaths(old))
    const stay = new Set(only?.length ? linked : staying(linked, leaving))
    const rest = {
      agents: linked.flatMap((one) => (stay.has(one) && one.agent) || []),
      dirs: linked.flatMap((one) => (stay.has(one) && one.dir) || []),
    }
    const kept = yield* project.foldersOf(rest)
    const gone = (yield* project.foldersOf(old)).filter(({ path }) => !kept.some((folder) => folder.path === path))
    const last = written.get(keyOf(old))
    const isForKept = ({ path }: { readonly path: string }) => kept.some(({ form = "" }) => below(form, path))
    const narrowed = (one: Pin): Pin => ({
      ...one,
      ...rest,
      only: only ?? one.only,
      generated: one.generated?.filter(isForKept),
    })
    const pin = hasReaders(rest) ? narrowed(old) : undefined
    const replaceable = yield* replaceableFor(project, old, last)
    const handling = force ? "force" : "spare"
    const before = yield* project.foldersOf(old)
    const changesForm = old.layout && kept.some((a) => before.some((b) => a.path === b.path && a.form !== b.form))
    if (pin && (only || changesForm))
      updates.push({ ...(yield* relaid(context, project, pin, { old, last })), before: replaceable, handling })
    else
      updates.push({
        kind,
        name,
        pin,
        installed: pin && last?.pin ? { ...last.installed, pin: context.collector.pin(narrowed(last.pin)) } : null,
        before: replaceable.filter(({ path }) => !kept.some((folder) => below(folder.path, path))),
        after: yield* copiesForSymlinks(old, kept, gone),
        handling,
      })
    if (pin && only) {
      const changed = only.length < (old.only ?? partPaths(old)).length
      if (changed)
        unlinked.push(
          ...partPlacements(
            names,
            name,
            "project",
            kept.map(({ path }) => path),
          ),
        )
      continue
    }
    if (gone.length > 0) unlinked.push({ name, kind, scope: "project", folders: gone.map(({ path }) => path) })
    warnings.push(...sharing(name, linked, leaving, present))
  }
  return { ...(yield* decidePins(context, project, "unlink", updates)), unlinked, warnings }
})

export const unlinkForUser = Effect.fnUntraced(function* (
  context: PlanContext,
  named: ReadonlyArray<Target>,
  names: ReadonlyArray<string>,
  force: boolean,
) {
  const { catalog, machine } = context
  const readers = yield* twoFolderAgents
  const present = (yield* destinationOf({ agents: (yield* installedAgents).map(({ id }) => id), global: true })).targets
  const subjects = Arr.dedupeWith(
    yield* Effect.forEach(names, (name) => findSubject(catalog, name)),
    (a, b) => a.id === b.id,
  )
  const parts = partsNamed(names, catalog, undefined)
  const updates = []
  const [unlinked, warnings]: [Array<Placement>, Array<Warning>] = [[], []]
  for (const subject of subjects) {
    const { kind, name } = subject
    const linked = targetsOf(catalog, machine, subject)
    if (linked.length === 0)
      return yield* new NotFound({ code: "not-found", message: `"${name}" is not linked in your own folders.` })
    const leaving = asLinked(readers, linked, named).map((one) => linked.find((old) => sameTarget(old, one)) ?? one)
    const [stay, removed, all] = [staying(linked, leaving), parts.get(name), partsOf(subject).map(pathInPlugin)]
    const narrowed = Arr.difference(linked, stay).flatMap((target) => {
      const only = removed ? withoutParts(target.only, removed, all) : []
      return only.length > 0 ? [{ ...target, only, loses: only.length < (target.only ?? all).length }] : []
    })
    const targets =
      kind === "skill" ? oneFolderEach(readers, stay) : [...stay, ...narrowed.map(({ loses: _, ...target }) => target)]
    unlinked.push(
      ...partPlacements(names, name, "user", foldersFor(narrowed.filter(({ loses }) => loses)).map(addressOf)),
    )
    updates.push({
      subject,
      targets,
      after: yield* userLayout(catalog, subject, targets),
      handling: force ? ("force" as const) : ("spare" as const),
    })
    const folders = Arr.difference(foldersFor(linked).map(addressOf), foldersFor(targets).map(addressOf))
    if (folders.length > 0) unlinked.push({ name, kind, scope: "user", folders })
    warnings.push(
      ...sharing(removed ? `that part of ${name}` : name, linked, leaving, present, removed ? stay : targets),
    )
  }
  return { ...(yield* decideLinks(context, "unlink", updates)), unlinked, warnings }
})
