import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, retryWith, type Warning } from "../../kernel/errors.js"
import { destinationOf, hasReaders, installedAgents, type Placement } from "../agents/destination.js"
import { asLinked, oneFolderEach, twoFolderAgents } from "../agents/user-folders.js"
import { findPin, type Project, type Readers } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { below } from "../paths.js"
import { AgentFolders, type InstallPath } from "../port.js"
import { sameTarget, type Target } from "../tables.js"
import type { PlanContext } from "./context.js"
import { addressOf, type FolderContent, ownPathIn } from "./layout.js"
import { decideLinks, foldersFor, targetsOf, userLayout } from "./links.js"
import { decidePins, lastWritten, type PinUpdate, replaceableFor } from "./pins.js"
import { loadAll } from "./step.js"
import { findSubject } from "./subject.js"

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
  for (const old of new Set(pins)) {
    const { kind, name } = old
    const linked = yield* targetsIn(project, old)
    const stay = new Set(staying(linked, leaving))
    const rest = {
      agents: linked.flatMap((one) => (stay.has(one) && one.agent) || []),
      dirs: linked.flatMap((one) => (stay.has(one) && one.dir) || []),
    }
    const kept = yield* project.foldersOf(rest)
    const gone = (yield* project.foldersOf(old)).filter(({ path }) => !kept.some((folder) => folder.path === path))
    const last = written.get(keyOf(old))
    const pin = hasReaders(rest) ? { ...old, ...rest } : undefined
    const replaceable = yield* replaceableFor(project, old, last)
    updates.push({
      kind,
      name,
      pin,
      installed: pin && last?.pin ? { ...last.installed, pin: context.collector.pin({ ...last.pin, ...rest }) } : null,
      before: replaceable.filter(({ path }) => !kept.some((folder) => below(folder.path, path))),
      after: yield* copiesForSymlinks(old, kept, gone),
      handling: force ? "force" : "spare",
    })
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
  const updates = []
  const [unlinked, warnings]: [Array<Placement>, Array<Warning>] = [[], []]
  for (const subject of subjects) {
    const { kind, name } = subject
    const linked = targetsOf(catalog, machine, subject)
    if (linked.length === 0)
      return yield* new NotFound({ code: "not-found", message: `"${name}" is not linked in your own folders.` })
    const leaving = asLinked(readers, linked, named)
    const targets = kind === "skill" ? oneFolderEach(readers, staying(linked, leaving)) : staying(linked, leaving)
    updates.push({
      subject,
      targets,
      after: yield* userLayout(catalog, subject, targets),
      handling: force ? ("force" as const) : ("spare" as const),
    })
    const folders = Arr.difference(foldersFor(linked).map(addressOf), foldersFor(targets).map(addressOf))
    if (folders.length > 0) unlinked.push({ name, kind, scope: "user", folders })
    warnings.push(...sharing(name, linked, leaving, present, targets))
  }
  return { ...(yield* decideLinks(context, "unlink", updates)), unlinked, warnings }
})
