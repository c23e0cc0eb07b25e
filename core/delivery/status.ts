import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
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
import { keyOf, LOCK_FILE } from "./lock/pin.js"
import { joined } from "./paths.js"
import { withPendingBlobs } from "./plan/blob-collector.js"
import { Copy, compare, pinCopies, pinLayout } from "./plan/compare.js"
import { exactly } from "./plan/fingerprints.js"
import { addressOf } from "./plan/layout.js"
import { foldersFor, readLinked, targetsOf, userLayout } from "./plan/links.js"
import { readLastWritten } from "./plan/pins.js"
import { type Subject, subjectKey } from "./plan/subject.js"
import { readWritten, replaceableAmong } from "./plan/written.js"
import { AgentFolders, type InstallPath } from "./port.js"
import { rowsForPins, stillPinned } from "./still-pinned.js"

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

const projectCopies = Effect.fnUntraced(function* (project: Project) {
  const written = yield* readLastWritten(project)
  const catalog = yield* readCatalog(rowsForPins(undefined, project.pins.values()))
  const warnings: Array<Warning> = []
  const copies: Array<AgentsCopy> = []
  const layout: Array<InstallPath> = []
  for (const key of new Set([...project.pins.keys(), ...written.keys()])) {
    const [pin, last] = [project.pins.get(key), written.get(key)?.pin]
    const locked = pin ? yield* pinCopies(project, pin) : []
    const earlier = last && (!pin || locked.some(({ state }) => state !== "ok")) ? yield* pinCopies(project, last) : []
    const isStale = ({ folder, state }: Copy) =>
      state !== "ok" && earlier.some((copy) => copy.folder === folder && copy.state === "ok")
    const shown = pin ? locked : earlier.filter(({ state }) => state !== "missing")
    const left = pin && stillPinned(catalog, project.root, pin, written.get(key)?.installed.copied ?? false)
    if (left && locked.some(({ state }) => state !== "missing")) warnings.push(left.warning)
    for (const copy of shown) {
      const state =
        !pin || isStale(copy) ? "stale" : left?.isDisabled && copy.state === "ok" ? "still-pinned" : copy.state
      const agents = yield* Effect.filter((pin ?? last)?.agents ?? [], (agent) =>
        Effect.map(project.foldersOf({ agents: [agent] }), ([folder]) => folder?.path === copy.folder),
      )
      copies.push({ ...copy, state, agents, ...(pin?.only && { only: pin.only }) })
    }
    for (const known of [pin ?? last]) if (known) layout.push(...(yield* pinLayout(project, known)))
  }
  return { copies: [...copies, ...(yield* unmanagedCopies(project, layout))], warnings }
})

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
    for (const folder of foldersFor(targets)) {
      const own = targets.filter((target) => target.folder === folder.root)
      const agents = own.flatMap(({ agent }) => agent ?? [])
      const part = own.every(({ only }) => only) && { only: Arr.dedupe(own.flatMap(({ only = [] }) => only)) }
      const copy = {
        name: subject.name,
        kind: subject.kind,
        scope: "user" as const,
        folder: folder.root,
        agents,
        ...part,
      }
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
  }
  return { copies, managed: managed.map(({ root, path }) => ({ root, path })) }
})

/** How many skills are in memory at once. */
const BATCH = 50

const userCopies = Effect.gen(function* () {
  const machine = yield* (yield* AgentFolders).machine
  const { catalog, subjects } = yield* readLinked(machine)
  const batches = yield* Effect.forEach(Arr.chunksOf(subjects, BATCH), (some) =>
    Effect.flatMap(contentOf(some), (blobs) => withPendingBlobs(blobs, linkedCopies(catalog, machine, some))),
  )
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
