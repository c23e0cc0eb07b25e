import * as Effect from "effect/Effect"
import { readFiles } from "../../catalog/content.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { currentCatalog } from "../../ledger/library.js"
import { obtain } from "../lock/obtain.js"
import type { Project } from "../lock/open-project.js"
import { keyOf } from "../lock/pin.js"
import { addressOf, type Bundle, layOut } from "../plan/layout.js"
import { foldersFor, targetsOf } from "../plan/links.js"
import { readLastWritten } from "../plan/pins.js"
import { bundleOf, subjectKey, subjectsOf, switchedOn } from "../plan/subject.js"
import { asWritten, readWritten } from "../plan/written.js"
import { AgentFolders } from "../port.js"
import { pinCopies } from "../status.js"
import { type Edited, gatherEdits } from "./gather-edits.js"

interface Managed {
  readonly addresses: ReadonlySet<string>
  readonly names: ReadonlyArray<string>
  readonly edited: ReadonlyArray<Edited & { readonly bundle: Bundle }>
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
    const edits = yield* gatherEdits(bundle, yield* project.foldersOf(pin), () => Effect.succeed(before))
    // A script that was left out of this clone would come in with the edit, so it is asked about too.
    const unseen = (file: LoadedFile) => !last?.files.some(({ path }) => path === file.path)
    if (edits) edited.push({ bundle, files: edits.files, added: edits.files.filter(unseen) })
  }
  const managed: Managed = {
    addresses: new Set(layout.flat().map(addressOf)),
    names: pins.map(({ name }) => name),
    edited,
  }
  return managed
})

export const managedForUser = Effect.fnUntraced(function* (chosen: (name: string) => boolean) {
  const [catalog, machine] = [yield* currentCatalog, yield* (yield* AgentFolders).machine]
  const linked = [...catalog.derive(subjectsOf).values()].filter(
    (subject) => targetsOf(catalog, machine, subject).length > 0,
  )
  const written = yield* readWritten(linked.map(subjectKey))
  const entries = new Map(written.map((entry) => [addressOf(entry), entry]))
  const edited = []
  for (const subject of linked.filter(({ name }) => chosen(name))) {
    const bundle = yield* bundleOf(subject, switchedOn(catalog, subject))
    const folders = foldersFor(targetsOf(catalog, machine, subject))
    const edits = yield* gatherEdits(bundle, folders, (home) => asWritten(entries.get(addressOf(home)), bundle.files))
    if (edits) edited.push({ bundle, ...edits })
  }
  const folders = new Set(
    linked.flatMap((one) => targetsOf(catalog, machine, one).map(({ folder }) => subjectKey(one) + folder)),
  )
  const addresses = new Set(written.filter(({ subject, root }) => folders.has(subject + root)).map(addressOf))
  const managed: Managed = { addresses, names: linked.map(({ name }) => name), edited }
  return managed
})
