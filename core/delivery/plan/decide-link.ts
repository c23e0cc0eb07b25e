import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Refused, remedy, type Warning } from "../../kernel/errors.js"
import { samePlace, sourceRef } from "../../kernel/origin.js"
import { type Destination, hasReaders, type Placement } from "../agents/destination.js"
import { oneFolderEach, type Reader, twoFolderAgents } from "../agents/user-folders.js"
import { pluginsOf } from "../forms/form.js"
import { limitsAt } from "../forms/limits.js"
import { type Project, partPaths, type Readers } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { localFiles, outlineOf, pinnedFiles, sourceFor } from "../lock/pinning.js"
import { AgentFolders } from "../port.js"
import { sameTarget, type Target } from "../tables.js"
import type { PlanContext } from "./context.js"
import { addressOf } from "./layout.js"
import { decideLinks, foldersFor, type LinkUpdate, targetsOf, userBundles, userLayout } from "./links.js"
import { keepOrReplace, refuseBlocked } from "./move.js"
import { type Parts, withParts } from "./parts.js"
import { decidePins, type LastWritten, lastWritten, type PinUpdate, placed, replaceableFor } from "./pins.js"
import { bundleOf, partsOf, pathInPlugin, type Subject, servedVersion, switchedOn } from "./subject.js"

export interface Linking extends Destination {
  readonly subjects: ReadonlyArray<Subject>
  /** Pins that the library has no counterpart of, and that are to go to more agents. */
  readonly pinned: ReadonlyArray<{ readonly pin: Pin; readonly files: ReadonlyArray<LoadedFile> }>
  readonly force: boolean
  /** Whether the user has agreed to replace a pin that has the same name. */
  readonly replace: boolean
  /** Asks for plugins as a tree with a symlink for each skill, and not in each agent's own form. */
  readonly flat?: boolean | undefined
  readonly parts?: Parts | undefined
}

const layoutFor = (flat: boolean | undefined) => (flat ? undefined : "native")

/** A pin as it is linked again. One that was flat does not list its commands. */
export const inLayout = (pin: Pin, flat: boolean | undefined): Pin => {
  if (pin.kind === "skill") return pin
  const usual = pin.files.map(({ path }) => path).filter((path) => /^commands\/[^/]+\.md$/i.test(path))
  const commands = flat ? undefined : pin.layout ? pin.commands : usual
  return { ...pin, layout: layoutFor(flat), commands, generated: undefined }
}

/** The library's version of a subject, with what its source cannot supply carried along. */
const pinOf = Effect.fnUntraced(function* ({ root, fingerprint }: Project, subject: Subject, flat?: boolean) {
  const { files, version: _, ...bundle } = yield* bundleOf(subject, layoutFor(flat))
  const source = yield* sourceFor(root, subject.record.origin)
  const edited =
    subject.kind === "skill" && subject.record.upstream !== subject.record.digest ? subject.record : undefined
  const original = edited?.upstream
    ? Effect.catchTag(servedVersion(edited, edited.upstream), "NotFound", () => Effect.succeed([]))
    : Effect.succeed(edited ? [] : files)
  // With its original purged, a skill is carried whole.
  const fetched = source ? yield* original : []
  const base = pinnedFiles(fetched, fingerprint)
  const local = localFiles(base, base, files, fingerprint)
  const pin: Pin = { ...bundle, source, scripts: subject.record.scripts, agents: [], files: base, local }
  return { pin, files }
})

const contentKey = (pin: Pin, { fingerprint }: Project) =>
  outlineOf(pin, fingerprint)
    .files.map(({ path, digest }) => digest + path)
    .sort()
    .join("\0")

/** Why a project's pin is not replaced by the library's version unless that is forced. */
const reasonToKeep = (old: Pin, next: Pin, last: LastWritten | undefined) => {
  const sameSource = old.source && next.source ? samePlace(old.source, next.source) : old.source === next.source
  if (!sameSource)
    return `is pinned from ${old.source ? sourceRef(old.source) : "no source"}, and the library's is another`
  const isCopy = last?.installed.copied && JSON.stringify(last.pin?.local) === JSON.stringify(old.local)
  return old.local?.length && !isCopy
    ? "is pinned with files of the project's own, which the library's version lacks"
    : undefined
}

const joinReaders = (a: Readers | undefined, b: Readers): Readers => ({
  agents: Arr.union(a?.agents ?? [], b.agents),
  dirs: Arr.union(a?.dirs ?? [], b.dirs ?? []),
})

const pinInProject = Effect.fnUntraced(function* (context: PlanContext, project: Project, linking: Linking) {
  const { subjects, pinned, readers, force, replace, flat, parts } = linking
  const written = yield* lastWritten(context.catalog, context.machine, project, [
    ...subjects,
    ...pinned.map(({ pin }) => pin),
  ])
  const fromLibrary = yield* Effect.forEach(subjects, (subject) => pinOf(project, subject, flat))
  const updates: Array<PinUpdate> = []
  const warnings: Array<Warning> = []
  for (const [n, version] of [...fromLibrary, ...pinned].entries()) {
    const [old, last] = [project.pins.get(keyOf(version.pin)), written.get(keyOf(version.pin))]
    // A renamed skill has other bytes in each layout, so versions are compared in the pin's.
    const isRelaid = old !== undefined && old.layout !== version.pin.layout
    const subject = isRelaid ? subjects[n] : undefined
    const comparable = subject ? (yield* pinOf(project, subject, !old?.layout)).pin : version.pin
    const differs = old !== undefined && contentKey(old, project) !== contentKey(comparable, project)
    const reason = differs && !replace ? reasonToKeep(old, version.pin, last) : undefined
    if (reason) {
      const { name } = version.pin
      return yield* new Refused({
        code: "name-taken",
        message: `In this project ${name} ${reason}. Nothing was changed.`,
        facts: { name },
        remedies: [remedy("replace it", "link", { names: [name], force: true })],
      })
    }
    if (differs)
      warnings.push({
        code: "repinned",
        message: `${old.name} was pinned at another version, and now has the library's.`,
      })
    const kept = old && !differs && !replace && !isRelaid && old.whole === version.pin.whole ? old : version.pin
    const only = withParts(old, parts?.get(kept.name), partPaths(kept))
    const pin = { ...kept, ...joinReaders(old, readers), only }
    for (const folder of yield* project.foldersOf(pin))
      warnings.push(...limitsAt({ ...pin, files: version.files }, folder))
    const next = yield* placed(context, project, pin, version.files, n < fromLibrary.length)
    updates.push({ ...next, before: yield* replaceableFor(project, old, last), handling: force ? "force" : "spare" })
  }
  const elsewhere = updates.find(
    ({ pin }) => pin?.source?.kind === "path" && !pin.source.location.startsWith("./"),
  )?.pin
  if (elsewhere?.source) {
    // An agent's form of a plugin does not hold every file as it was.
    const advice = elsewhere.layout
      ? "Add it from a repository."
      : "Commit the agents' folders, or add from a repository."
    const message = `${elsewhere.source.location} is outside the project, so other computers cannot fetch from it. ${advice}`
    warnings.push({ code: "local-source", message })
  }
  const linked = yield* Effect.forEach(updates, ({ name, kind, pin }) =>
    Effect.map(
      project.foldersOf(pin ?? readers),
      (folders): Placement => ({ name, kind, scope: "project", folders: folders.map(({ path }) => path) }),
    ),
  )
  return { ...(yield* decidePins(context, project, "link", updates)), linked, warnings }
})

/** A subject's targets once it is linked to `added` too. Those that share a folder with one of these follow its layout. */
export const targetsWith = Effect.fnUntraced(function* (
  old: ReadonlyArray<Target>,
  subject: Subject,
  { targets: added, flat, parts }: Pick<Linking, "targets" | "flat" | "parts">,
  readers: ReadonlyArray<Reader>,
) {
  if (subject.kind === "skill") return oneFolderEach(readers, Arr.unionWith(old, added, sameTarget))
  const [layout, all] = [layoutFor(flat), partsOf(subject).map(pathInPlugin)] as const
  const disk = yield* AgentFolders
  const next: Array<Target> = []
  for (const { folder, agent } of added) {
    const known = old.find((target) => sameTarget(target, { folder, agent }))
    const target: Target = { folder, agent, layout, only: withParts(known, parts?.get(subject.name), all) }
    const form = layout && pluginsOf(agent)
    next.push(
      typeof form === "object"
        ? { ...target, folder: yield* disk.resolve(disk.home(form.extensions)), insteadOf: folder }
        : target,
    )
  }
  const others = Arr.differenceWith(sameTarget)(old, next)
  return [
    ...others.map((one) => (next.some(({ folder }) => folder === one.folder) ? { ...one, layout } : one)),
    ...next,
  ]
})

const linkForUser = Effect.fnUntraced(function* (context: PlanContext, linking: Linking) {
  const [{ catalog, machine }, { subjects, force }] = [context, linking]
  const readers = yield* twoFolderAgents
  const updates: Array<LinkUpdate> = []
  const limits: Array<Warning> = []
  for (const subject of subjects) {
    const targets = yield* targetsWith(targetsOf(catalog, machine, subject), subject, linking, readers)
    const after = yield* userLayout(catalog, subject, targets)
    updates.push({ subject, targets, after, handling: force ? "force" : "spare" })
    const named = targets.filter((target) => linking.targets.some((other) => sameTarget(target, other)))
    for (const { bundle, folder } of subject.kind === "plugin" ? yield* userBundles(catalog, subject, named) : [])
      limits.push(...limitsAt(bundle, folder))
  }
  return {
    ...(yield* decideLinks(context, "link", updates)),
    linked: updates.map(
      ({ subject: { name, kind }, targets }): Placement => ({
        name,
        kind,
        scope: "user",
        folders: foldersFor(targets).map(addressOf),
      }),
    ),
    warnings: [
      ...subjects
        .filter((subject) => !switchedOn(context.catalog, subject))
        .map(({ name }) => ({
          code: "disabled",
          message: `${name} is disabled. Its folders appear when you enable it.`,
        })),
      ...limits,
    ],
  }
})

export const decideLink = Effect.fnUntraced(function* (context: PlanContext, linking: Linking) {
  const { project, readers, targets, force } = linking
  const parts = [
    ...(project && hasReaders(readers) ? [yield* pinInProject(context, project, linking)] : []),
    ...(targets.length > 0 ? [yield* linkForUser(context, linking)] : []),
  ]
  yield* refuseBlocked(
    parts.flatMap(({ steps }) => steps),
    keepOrReplace(force, !project),
  )
  return {
    facts: parts.flatMap(({ facts }) => facts),
    result: { linked: parts.flatMap(({ linked }) => linked), warnings: parts.flatMap(({ warnings }) => warnings) },
  }
})
