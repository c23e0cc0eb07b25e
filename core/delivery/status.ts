import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { parseFileList } from "../files/file-list.js"
import { Sha256 } from "../kernel/digest.js"
import { Failed, remedy, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { count } from "../kernel/text.js"
import { readBlobs, readCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { type SkillsDirectory, skillsDirectories, unmanagedIn } from "./adopt/unmanaged.js"
import { cwd, Flag, installedAgents } from "./agents/destination.js"
import { installedReaders } from "./agents/user-folders.js"
import { finishWrites } from "./apply/finish-writes.js"
import { pendingCopies, warningsOf } from "./apply/pending.js"
import { requireLock } from "./install.js"
import { type Project, projectAround } from "./lock/open-project.js"
import { keyOf, LOCK_FILE, type Pin } from "./lock/pin.js"
import { joined } from "./paths.js"
import { withPendingBlobs } from "./plan/blob-collector.js"
import { AS_WANTED, Copy, compare, copyOf, pinCopies, pinLayout } from "./plan/compare.js"
import { exactly } from "./plan/fingerprints.js"
import { addressOf } from "./plan/layout.js"
import { foldersFor, readLinked, targetsOf, userLayout } from "./plan/links.js"
import { installedIn, installedRows, readPin } from "./plan/pins.js"
import { revokedPaths, type Subject, subjectKey, switchedOn } from "./plan/subject.js"
import { readWritten, replaceableAmong } from "./plan/written.js"
import { AgentFolders, type CheckedCopies, type InstallPath } from "./port.js"
import { rowsForPins, stillPinned } from "./still-pinned.js"
import type { Target } from "./tables.js"

const AgentsCopy = Schema.Struct({
  ...Copy.fields,
  /** Those that it is linked for or, if it is unmanaged, that read its folder. */
  agents: Schema.Array(Schema.String),
  /** For a plugin that is linked in part, the paths of those skills and commands. */
  only: Schema.optional(Schema.Array(Schema.String)),
})
type AgentsCopy = typeof AgentsCopy.Type

const unmanagedCopies = Effect.fnUntraced(function* (project: Project | undefined, layout: ReadonlyArray<InstallPath>) {
  const unmanaged = yield* unmanagedIn(yield* skillsDirectories(project), new Set(layout.map(addressOf)))
  const scope = project ? "project" : "user"
  const readers = project
    ? (yield* installedAgents).map(({ id, project, alsoProject = [] }) => ({
        agent: id,
        folders: [project, ...alsoProject],
      }))
    : yield* installedReaders
  const agentsAt = ({ root, path, agent }: SkillsDirectory) => {
    const reading = readers.flatMap(({ agent, folders }) => (folders.includes(path || root) ? agent : []))
    return reading.length === 0 && agent ? [agent] : reading
  }
  return unmanaged.map(
    ({ name, directory }): AgentsCopy => ({
      agents: agentsAt(directory),
      name,
      kind: "skill",
      scope,
      folder: directory.path || directory.root,
      state: "unmanaged",
      differences: [],
    }),
  )
})

/** A pin's copies, and the places that are its own. `last` is the pin as this library last wrote it. */
const comparePin = Effect.fnUntraced(function* (project: Project, pin: Pin | undefined, last: Pin | undefined) {
  const locked = pin ? yield* pinCopies(project, pin) : []
  const earlier = last && (!pin || locked.some(({ state }) => state !== "ok")) ? yield* pinCopies(project, last) : []
  const isStale = ({ folder, state }: Copy) =>
    !pin || (state !== "ok" && earlier.some((copy) => copy.folder === folder && copy.state === "ok"))
  const shown = pin ? locked : earlier.filter(({ state }) => state !== "missing")
  const known = pin ?? last
  return {
    copies: shown.map((copy): Copy => (isStale(copy) ? { ...copy, state: "stale" } : copy)),
    places: known ? yield* pinLayout(project, known) : [],
  }
})

/** A pin's agents by the folder that each reads. Most pins have the same ones. */
const agentsByFolder = (project: Project) => {
  const known = new Map<string, Readonly<Record<string, ReadonlyArray<string>>>>()
  return Effect.fnUntraced(function* (agents: ReadonlyArray<string>) {
    const earlier = known.get(agents.join())
    if (earlier) return earlier
    const folders = yield* Effect.forEach(agents, (agent) => project.foldersOf({ agents: [agent] }))
    const grouped = Arr.groupBy(agents, (agent) => folders[agents.indexOf(agent)]?.[0]?.path ?? "")
    known.set(agents.join(), grouped)
    return grouped
  })
}

const projectCopies = Effect.fnUntraced(function* (project: Project) {
  const disk = yield* AgentFolders
  const [machine, checked] = [yield* disk.machine, yield* disk.checkedCopies(project.root)]
  const catalog = yield* readCatalog(function* () {
    yield* rowsForPins(undefined, project.pins.values())()
    yield* installedRows(machine)()
  })
  const installed = new Map(installedIn(catalog, machine, project).map((row) => [keyOf(row), row]))
  const agentsIn = agentsByFolder(project)
  const warnings: Array<Warning> = []
  const copies: Array<AgentsCopy> = []
  const layout: Array<InstallPath> = []
  for (const key of new Set([...project.pins.keys(), ...installed.keys()])) {
    const [pin, row] = [project.pins.get(key), installed.get(key)]
    const folders = pin ? yield* project.foldersOf(pin) : []
    const wanted = JSON.stringify([pin, folders])
    const unchanged = pin && checked.unchanged(wanted)
    const last = unchanged ? undefined : yield* readPin(row?.pin ?? null)
    const found = unchanged
      ? { copies: folders.map((folder) => copyOf(pin, folder, AS_WANTED)), places: unchanged }
      : yield* comparePin(project, pin, last)
    if (pin && !unchanged && found.copies.every(({ state }) => state === "ok")) checked.add(wanted, found.places)

    const left = pin && stillPinned(catalog, project.root, pin, row?.copied ?? false)
    if (left && found.copies.some(({ state }) => state !== "missing")) warnings.push(left.warning)
    const agents = yield* agentsIn((pin ?? last)?.agents ?? [])
    for (const copy of found.copies) {
      const state = left?.isDisabled && copy.state === "ok" ? "still-pinned" : copy.state
      copies.push({ ...copy, state, agents: agents[copy.folder] ?? [], ...(pin?.only && { only: pin.only }) })
    }
    layout.push(...found.places)
  }
  yield* checked.save
  return { copies: [...copies, ...(yield* unmanagedCopies(project, layout))], warnings }
})

const userCopy = ({ name, kind }: Subject, targets: ReadonlyArray<Target>, { root }: InstallPath) => {
  const own = targets.filter(({ folder }) => folder === root)
  const part = own.every(({ only }) => only) && { only: Arr.dedupe(own.flatMap(({ only = [] }) => only)) }
  return { name, kind, scope: "user" as const, folder: root, agents: own.flatMap(({ agent }) => agent ?? []), ...part }
}

/** All that a subject's layout depends on. Undefined for a whole plugin, whose layout also depends on consent. */
const wantedOf = (catalog: Catalog, subject: Subject, targets: ReadonlyArray<Target>) =>
  subject.kind === "plugin" && subject.record.whole
    ? undefined
    : JSON.stringify([
        subject,
        targets,
        switchedOn(catalog, subject)?.map(({ id }) => id),
        ...revokedPaths(catalog, subject),
      ])

/** The content of some skills, in two reads and not three for each. */
const contentOf = Effect.fnUntraced(function* (subjects: ReadonlyArray<Subject>) {
  const skills = subjects.flatMap((subject) => (subject.kind === "skill" ? subject.record : []))
  const lists = yield* readBlobs(skills.map(({ digest }) => digest))
  const files = [...lists.values()].flatMap(parseFileList)
  const rest = yield* readBlobs([...skills.map(({ card }) => card), ...files.map(({ digest }) => digest)])
  return [...lists, ...rest].map(([digest, bytes]) => ({ digest, bytes }))
})

export const linkedCopies = Effect.fnUntraced(function* (
  catalog: Catalog,
  machine: string | undefined,
  subjects: ReadonlyArray<Subject>,
  checked?: CheckedCopies,
) {
  const fingerprint = exactly(yield* Sha256)
  const copies: Array<AgentsCopy> = []
  const managed: Array<InstallPath> = []
  for (const subject of subjects) {
    const targets = targetsOf(catalog, machine, subject)
    const layout = (yield* userLayout(catalog, subject, targets)).map((content) => ({
      ...content,
      files: content.files.map(fingerprint),
    }))
    managed.push(...layout)
    const first = copies.length
    for (const folder of foldersFor(targets)) {
      const copy = userCopy(subject, targets, folder)
      const now =
        layout.length > 0
          ? yield* compare(folder, layout, fingerprint)
          : { state: "disabled" as const, differences: [] }
      if (now.state === "ok") {
        copies.push({ ...copy, ...now })
        continue
      }
      const records = yield* readWritten([subjectKey(subject)])
      const written = (yield* replaceableAmong(records.filter(({ root }) => root === folder.root))).map(
        ({ links: [link], ...record }) => ({ ...record, link }),
      )
      const before = written.length > 0 ? yield* compare(folder, written, fingerprint) : undefined
      // What is still there of a disabled skill is still seen by agents.
      const leftOver = now.state === "disabled" && before?.state === "edited" ? before : now
      if (leftOver === before) managed.push(...written)
      copies.push({ ...copy, ...leftOver, ...(before?.state === "ok" && { state: "stale" }) })
    }
    const wanted = copies.slice(first).every(({ state }) => state === "ok") && wantedOf(catalog, subject, targets)
    if (wanted) checked?.add(wanted, layout)
  }
  return { copies, managed: managed.map(({ root, path }) => ({ root, path })) }
})

/** How many skills are in memory at once. */
const BATCH = 50

const userCopies = Effect.gen(function* () {
  const disk = yield* AgentFolders
  const [machine, checked] = [yield* disk.machine, yield* disk.checkedCopies("")]
  const { catalog, subjects } = yield* readLinked(machine)
  const [toRead, unchanged] = Arr.partitionMap(subjects, (subject) => {
    const targets = targetsOf(catalog, machine, subject)
    const managed = checked.unchanged(wantedOf(catalog, subject, targets) ?? "")
    if (!managed) return Either.left(subject)
    const copies = foldersFor(targets).map((folder) => ({ ...userCopy(subject, targets, folder), ...AS_WANTED }))
    return Either.right({ copies, managed })
  })
  const read = yield* Effect.forEach(Arr.chunksOf(toRead, BATCH), (some) =>
    Effect.flatMap(contentOf(some), (blobs) => withPendingBlobs(blobs, linkedCopies(catalog, machine, some, checked))),
  )
  yield* checked.save
  const batches = [...unchanged, ...read]
  const linked = batches.flatMap(({ copies }) => copies).sort((a, b) => (a.name < b.name ? -1 : 1))
  const managed = batches.flatMap(({ managed }) => managed)
  return [...linked, ...(yield* unmanagedCopies(undefined, managed))]
})

const idOf = ({ scope, folder, ...copy }: Copy) => `${scope} ${keyOf(copy)} ${folder}`

export const status = operation({
  summary: "Show how agents' folders differ from the project's lock and from the library",
  access: "admin",
  input: Schema.Struct({ cwd, global: Flag }),
  output: Schema.Struct({
    project: Schema.optional(Schema.String),
    agents: Schema.Array(Schema.String),
    copies: Schema.Array(AgentsCopy),
    warnings: Schema.Array(Warning),
  }),
  errors: [
    "changed-meanwhile",
    "invalid-archive",
    "invalid-lock",
    "invalid-source",
    "name-taken",
    "purged",
    "unsafe-path",
  ],
  run: Effect.fn("status")(function* ({ cwd, global }) {
    const applied = yield* finishWrites()
    const project = global ? undefined : yield* projectAround(cwd)
    const user = yield* userCopies
    const own = new Set(user.map(({ folder, name }) => joined(folder, name)))
    const local = project ? yield* projectCopies(project) : { copies: [], warnings: [] }
    // In the home folder, a project's folders are the user's.
    const isTheUsers = ({ state, folder, name }: Copy) =>
      state === "unmanaged" && own.has(joined(project?.root ?? "", folder, name))
    const copies = new Map(
      [...local.copies.filter((copy) => !isTheUsers(copy)), ...user].map((copy) => [idOf(copy), copy]),
    )
    for (const copy of pendingCopies(applied.pending, project))
      copies.set(idOf(copy), { ...copy, agents: copies.get(idOf(copy))?.agents ?? [] })
    return {
      project: project?.root,
      agents: (yield* installedAgents).map(({ id }) => id),
      copies: [...copies.values()],
      warnings: [...warningsOf(applied), ...local.warnings],
    }
  }),
})

/** It needs neither a library nor a network, and writes nothing. */
export const checkInstall = operation({
  summary: "Fail unless a project's folders are exactly what its lock file names",
  access: "admin",
  input: Schema.Struct({ cwd }),
  output: Schema.Struct({ ok: Schema.Literal(true), pinned: Schema.Number }),
  errors: [
    "changed-meanwhile",
    "invalid-archive",
    "invalid-lock",
    "invalid-source",
    "name-taken",
    "not-found",
    "unsafe-path",
  ],
  run: Effect.fn("checkInstall")(function* ({ cwd }) {
    const project = yield* Effect.flatMap(projectAround(cwd), requireLock)
    const copies = yield* Effect.forEach(project.pins.values(), (pin) => pinCopies(project, pin))
    const details = copies.flat().flatMap(({ folder, differences }) =>
      differences.map(({ path, change, isText }) => ({
        subject: joined(folder, path),
        note: isText ? "a symlink that git wrote as a text file" : change,
      })),
    )
    if (details.length === 0) return { ok: true as const, pinned: project.pins.size }
    const message = `The folders differ from ${LOCK_FILE} in ${count(details.length, "place")}.`
    const remedies = [remedy("write what is missing", "install"), remedy("pin your edits", "adopt")]
    return yield* new Failed({ code: "check-failed", message, details, remedies })
  }),
})
