import * as Effect from "effect/Effect"
import { readFiles } from "../../catalog/content.js"
import { entryOf } from "../../catalog/skill/read/entry.js"
import { sameFiles } from "../../files/line-endings.js"
import { mergeFiles } from "../../files/merge.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Sha256 } from "../../kernel/digest.js"
import { teamOf } from "../../kernel/origin.js"
import { agreeTo, isAgreed } from "../forms/agreement.js"
import { withEditsTo } from "../forms/edits.js"
import { render } from "../forms/generate.js"
import { obtain } from "../lock/obtain.js"
import type { Project } from "../lock/open-project.js"
import { keyOf } from "../lock/pin.js"
import { compare, isTemporary, pinCopies } from "../plan/compare.js"
import { exactly } from "../plan/fingerprints.js"
import { addressOf, type Bundle, layOut, ownPathIn } from "../plan/layout.js"
import { foldersFor, readLinked, targetsOf } from "../plan/links.js"
import { readLastWritten } from "../plan/pins.js"
import { loadAll } from "../plan/step.js"
import { bundleOf, subjectKey } from "../plan/subject.js"
import { asWritten, readWritten } from "../plan/written.js"
import { AgentFolders, type InstallPath } from "../port.js"
import { conflictError, placedAt } from "../update/conflicts.js"

interface Edited {
  /** The bundle's files with the edits of every copy. */
  readonly files: ReadonlyArray<LoadedFile>
  /** Those that the user added. */
  readonly added: ReadonlyArray<LoadedFile>
}

/** What the user has changed in a bundle's copies, if anything. `writtenAt` gives a copy as it was before that. */
const gatherEdits = Effect.fnUntraced(function* <E, R>(
  bundle: Bundle,
  folders: ReadonlyArray<InstallPath>,
  writtenAt: (home: InstallPath) => Effect.Effect<ReadonlyArray<LoadedFile>, E, R>,
) {
  const own = new Map(bundle.files.map((file) => [file.path, file]))
  let files = bundle.files
  let edited = false
  for (const home of folders.map((folder) => ownPathIn(folder, bundle))) {
    const found = yield* (yield* AgentFolders).look(home)
    if (found.kind !== "folder" || (bundle.kind === "skill" && !entryOf(found.files))) continue
    const loaded = yield* loadAll(
      found.files.filter(({ path }) => own.has(path) || !isTemporary(path)),
      addressOf(home),
    )
    // Not every system keeps execute bits, so a lost one is no edit.
    // Some show one on every file, and then a gained one is none either.
    const marked = new Set(
      loaded.every(({ executable }) => executable) ? [] : loaded.flatMap((file) => (file.executable ? file.path : [])),
    )
    const copy = loaded.map((file) => ({
      ...file,
      executable: marked.has(file.path) || (own.get(file.path)?.executable ?? file.executable),
    }))
    const isCopyOf = (version: ReadonlyArray<LoadedFile>) =>
      sameFiles(copy, version) && version.every(({ path, executable }) => executable || !marked.has(path))
    if (isCopyOf(bundle.files)) continue
    const base = yield* writtenAt(home)
    if (isCopyOf(base)) continue
    const merged = mergeFiles({ base, mine: copy, theirs: files })
    if (merged.conflicts.length > 0) {
      const way = "Make the copies agree there and try again. Nothing was changed."
      return yield* conflictError(placedAt(addressOf(home), merged.conflicts), ["This copy", "the others"], way)
    }
    files = merged.files
    edited = true
  }
  const result: Edited | undefined = edited ? { files, added: files.filter(({ path }) => !own.has(path)) } : undefined
  return result
})

interface Managed {
  readonly addresses: ReadonlySet<string>
  readonly names: ReadonlyArray<string>
  readonly edited: ReadonlyArray<Edited & { readonly bundle: Bundle; readonly isFollowed?: boolean }>
}

export const managedIn = Effect.fnUntraced(function* (project: Project, chosen: (name: string) => boolean) {
  const written = yield* readLastWritten(project)
  const pins = [...project.pins.values()]
  const known = [...pins, ...[...written.values()].flatMap(({ pin }) => pin ?? [])]
  const layout = yield* Effect.forEach(known, (pin) =>
    Effect.map(project.foldersOf(pin), (folders) => layOut(pin, folders)),
  )
  const changed = yield* Effect.filter(
    pins.filter(({ name }) => chosen(name)),
    (pin) =>
      Effect.map(pinCopies(project, pin), (copies) =>
        copies.some(
          ({ differences }) =>
            differences.length > 0 &&
            differences.every(({ path, change }) => change !== "missing" || path.includes("/")),
        ),
      ),
  )
  const edited = []
  for (const { pin, content } of yield* obtain(project, written, changed)) {
    const bundle = { ...pin, files: yield* content }
    const last = written.get(keyOf(pin))
    const before = last ? yield* readFiles(last.installed.digest, pin.name) : bundle.files
    const folders = yield* project.foldersOf(pin)
    const isPlainCopy = !pin.layout && !pin.only && !pin.whole
    const files = isPlainCopy
      ? (yield* gatherEdits(bundle, folders, () => Effect.succeed(before)))?.files
      : yield* withEditsTo(bundle.files, render({ ...(last?.pin ?? pin), files: before }, folders))
    // The user's own edit to wiring that they have agreed to needs no new agreement.
    if (files && pin.whole && (yield* isAgreed(bundle))) yield* agreeTo([{ ...bundle, files }])
    // A script that was left out of this clone would come in with the edit, so it is asked about too.
    const unseen = (file: LoadedFile) => !last?.files.some(({ path }) => path === file.path)
    if (files) edited.push({ bundle, files, added: files.filter(unseen) })
  }
  const managed: Managed = {
    addresses: new Set(layout.flat().map(addressOf)),
    names: pins.map(({ name }) => name),
    edited,
  }
  return managed
})

export const managedForUser = Effect.fnUntraced(function* (chosen: (name: string) => boolean) {
  const machine = yield* (yield* AgentFolders).machine
  const { catalog, subjects: linked } = yield* readLinked(machine)
  const written = yield* readWritten(linked.map(subjectKey))
  const entries = new Map(written.map((entry) => [addressOf(entry), entry]))
  const edited = []
  for (const subject of linked.filter(({ name }) => chosen(name))) {
    const bundle = yield* bundleOf(subject)
    if (subject.kind === "plugin") {
      const own = written.filter((record) => record.subject === subjectKey(subject))
      const layout = own.map(({ links: [link], ...record }) => ({ ...record, link }))
      const fingerprint = exactly(yield* Sha256)
      const copies = yield* Effect.forEach(foldersFor(targetsOf(catalog, machine, subject)), (folder) =>
        compare(folder, layout, fingerprint),
      )
      if (copies.some(({ state }) => state === "edited")) edited.push({ bundle, files: bundle.files, added: [] })
      continue
    }
    const folders = foldersFor(targetsOf(catalog, machine, subject))
    const edits = yield* gatherEdits(bundle, folders, (home) => asWritten(entries.get(addressOf(home)), bundle.files))
    if (edits) edited.push({ bundle, ...edits, isFollowed: teamOf(subject.record) !== undefined })
  }
  const folders = new Set(
    linked.flatMap((one) => targetsOf(catalog, machine, one).map(({ folder }) => subjectKey(one) + folder)),
  )
  const addresses = new Set(written.filter(({ subject, root }) => folders.has(subject + root)).map(addressOf))
  const managed: Managed = { addresses, names: linked.map(({ name }) => name), edited }
  return managed
})
