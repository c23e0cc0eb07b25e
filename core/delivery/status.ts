import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sha256 } from "../kernel/digest.js"
import { Failed, Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { count } from "../kernel/text.js"
import { currentCatalog } from "../ledger/library.js"
import { skillsDirectories, unmanagedIn } from "./adopt/unmanaged.js"
import { cwd, Flag, installedAgents, Placement } from "./agents/destination.js"
import { follow } from "./apply/follow.js"
import { requireLock } from "./install.js"
import { type Project, projectAround } from "./lock/open-project.js"
import { LOCK_FILE, type Pin } from "./lock/pin.js"
import { outlineOf } from "./lock/pinning.js"
import { below, joined } from "./paths.js"
import { Difference, differencesAt } from "./plan/drift.js"
import type { HashedFile } from "./plan/files.js"
import { exactly, type Fingerprint } from "./plan/fingerprints.js"
import { addressOf, type FolderContent, layOut } from "./plan/layout.js"
import { foldersFor, targetsOf, userLayout } from "./plan/links.js"
import { lastWritten } from "./plan/pins.js"
import { subjectsOf } from "./plan/subject.js"
import { AgentFolders, type InstallPath } from "./port.js"

const Copy = Schema.Struct({
  ...Placement.omit("folders").fields,
  folder: Schema.String,
  /** `stale`: as Skillbook wrote it, but git has changed the lock since. `unmanaged`: not Skillbook's at all. */
  state: Schema.Literal("ok", "edited", "missing", "stale", "disabled", "unmanaged"),
  /** In paths from `folder`. */
  differences: Schema.Array(Difference),
})
export type Copy = typeof Copy.Type

const compare = Effect.fnUntraced(function* (
  folder: InstallPath,
  layout: ReadonlyArray<FolderContent<HashedFile>>,
  fingerprint: Fingerprint,
) {
  const differences: Array<Difference> = []
  for (const content of layout) {
    const inside = below(addressOf(folder), addressOf(content))
    if (inside === undefined) continue
    for (const { path, change } of yield* differencesAt(content, layout, fingerprint))
      differences.push({ path: joined(inside, path), change })
  }
  const state: Copy["state"] =
    differences.length === 0 ? "ok" : differences.every(({ change }) => change === "missing") ? "missing" : "edited"
  return { state, differences }
})

const slotsIn = (project: Project, pin: Pin) =>
  Effect.map(project.foldersOf(pin), (folders) => layOut(outlineOf(pin, project.fingerprint), folders))

export const pinCopies = Effect.fnUntraced(function* (project: Project, pin: Pin) {
  const layout = yield* slotsIn(project, pin)
  return yield* Effect.forEach(yield* project.foldersOf(pin), (folder) =>
    Effect.map(
      compare(folder, layout, project.fingerprint),
      (drift): Copy => ({ name: pin.name, kind: pin.kind, scope: "project", folder: folder.path, ...drift }),
    ),
  )
})

const unmanagedCopies = Effect.fnUntraced(function* (project: Project | undefined, layout: ReadonlyArray<InstallPath>) {
  const unmanaged = yield* unmanagedIn(yield* skillsDirectories(project), new Set(layout.map(addressOf)))
  const scope = project ? "project" : "user"
  return unmanaged.map(
    ({ name, directory }): Copy => ({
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
  const written = yield* lastWritten(yield* currentCatalog, yield* (yield* AgentFolders).machine, project)
  const copies: Array<Copy> = []
  const layout: Array<InstallPath> = []
  for (const key of new Set([...project.pins.keys(), ...written.keys()])) {
    const [pin, last] = [project.pins.get(key), written.get(key)?.pin]
    const locked = pin ? yield* pinCopies(project, pin) : []
    const earlier = last && (!pin || locked.some(({ state }) => state !== "ok")) ? yield* pinCopies(project, last) : []
    const isStale = ({ folder, state }: Copy) =>
      state !== "ok" && earlier.some((copy) => copy.folder === folder && copy.state === "ok")
    const shown = pin ? locked : earlier.filter(({ state }) => state !== "missing")
    copies.push(...shown.map((copy): Copy => (!pin || isStale(copy) ? { ...copy, state: "stale" } : copy)))
    for (const known of [pin ?? last]) if (known) layout.push(...(yield* slotsIn(project, known)))
  }
  return [...copies, ...(yield* unmanagedCopies(project, layout))]
})

const userCopies = Effect.gen(function* () {
  const [catalog, machine, fingerprint] = [
    yield* currentCatalog,
    yield* (yield* AgentFolders).machine,
    exactly(yield* Sha256),
  ]
  const copies: Array<Copy> = []
  const managed: Array<InstallPath> = []
  for (const subject of catalog.derive(subjectsOf).values()) {
    const targets = targetsOf(catalog, machine, subject)
    const layout = (yield* userLayout(catalog, subject, targets)).map((content) => ({
      ...content,
      files: content.files.map(fingerprint),
    }))
    managed.push(...layout)
    for (const folder of foldersFor(targets)) {
      const drift =
        layout.length > 0
          ? yield* compare(folder, layout, fingerprint)
          : { state: "disabled" as const, differences: [] }
      copies.push({ name: subject.name, kind: subject.kind, scope: "user", folder: folder.root, ...drift })
    }
  }
  return [...copies.sort((a, b) => (a.name < b.name ? -1 : 1)), ...(yield* unmanagedCopies(undefined, managed))]
})

export const status = operation({
  summary: "Show how agents' folders differ from the project's lock and from the library",
  access: "admin",
  input: Schema.Struct({ cwd, global: Flag }),
  output: Schema.Struct({
    project: Schema.optional(Schema.String),
    agents: Schema.Array(Schema.String),
    copies: Schema.Array(Copy),
    warnings: Schema.Array(Warning),
  }),
  run: Effect.fn("status")(function* ({ cwd, global }) {
    const { warnings, failures } = yield* follow
    const project = global ? undefined : yield* projectAround(cwd)
    const user = yield* userCopies
    const own = new Set(user.map(({ folder, name }) => joined(folder, name)))
    // In the home folder, a project's folders are the user's.
    const local = project
      ? (yield* projectCopies(project)).filter(
          ({ state, folder, name }) => state !== "unmanaged" || !own.has(joined(project.root, folder, name)),
        )
      : []
    return {
      project: project?.root,
      agents: (yield* installedAgents).map(({ id }) => id),
      copies: [...local, ...user],
      warnings: [...warnings, ...failures.map(({ code, message }) => ({ code, message }))],
    }
  }),
})

/** It needs neither a library nor a network, and writes nothing. */
export const checkInstall = operation({
  summary: "Fail unless a project's folders are exactly what its lock file names",
  access: "admin",
  input: Schema.Struct({ cwd }),
  output: Schema.Struct({ ok: Schema.Literal(true), pinned: Schema.Number }),
  run: Effect.fn("checkInstall")(function* ({ cwd }) {
    const project = yield* Effect.flatMap(projectAround(cwd), requireLock)
    const copies = yield* Effect.forEach(project.pins.values(), (pin) => pinCopies(project, pin))
    const details = copies
      .flat()
      .flatMap(({ folder, differences }) =>
        differences.map(({ path, change }) => ({ subject: joined(folder, path), note: change })),
      )
    if (details.length === 0) return { ok: true as const, pinned: project.pins.size }
    const message = `The folders differ from ${LOCK_FILE} in ${count(details.length, "place")}.\nRun "skillbook install" to write what is missing, or "skillbook adopt" to pin your edits.`
    return yield* new Failed({ code: "check-failed", message, details })
  }),
})
