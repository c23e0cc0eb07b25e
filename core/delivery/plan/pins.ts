import * as Effect from "effect/Effect"
import { type FileEntry, parseFileList } from "../../files/file-list.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Digest } from "../../kernel/digest.js"
import { Refused } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { readBlobs, readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type Selection, selecting } from "../../ledger/rows/selection.js"
import type { Action, FolderFact } from "../events.js"
import { PinChanged } from "../events.js"
import { isAgreed } from "../forms/agreement.js"
import { generatedFor } from "../forms/generate.js"
import { firstProblem, pinText } from "../lock/lock.js"
import type { Project } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { outlineOf, pinnedFiles } from "../lock/pinning.js"
import { AgentFolders } from "../port.js"
import { type Installed, installedPins, type Kind, pinId } from "../tables.js"
import type { PlanContext } from "./context.js"
import { layOut, replaceableOf } from "./layout.js"
import { type Move, planMoves } from "./move.js"
import { changesAnything } from "./step.js"

export interface LastWritten {
  readonly kind: Kind
  readonly name: string
  readonly installed: Installed
  /** Undefined once purged. */
  readonly pin: Pin | undefined
  readonly files: ReadonlyArray<FileEntry>
}

/** One pin's part in a change. */
export interface PinUpdate extends Move {
  readonly kind: Kind
  readonly name: string
  /** Its entry in the lock afterwards. */
  readonly pin: Pin | undefined
  readonly installed: Installed | null
}

/** A pin in the ledger was checked on its way in. */
const decodePin = (text: string): Pin => JSON.parse(text)

export const readPin = (digest: Digest | null) =>
  Effect.map(readBlobs(digest ? [digest] : []), (found) => {
    const bytes = digest && found.get(digest)
    return bytes ? decodePin(textOf(bytes)) : undefined
  })

/** The rows that `lastWritten` reads. */
export const installedRows = (machine: string | undefined): Selection =>
  selecting(installedPins.startingWith(`${machine} `))

export const installedIn = (catalog: Catalog, machine: string | undefined, { root }: Project) =>
  catalog.startingWith(installedPins, `${machine} `).filter((row) => row.project === root)

/** What this library last wrote to a project, by `keyOf`: for every pin, or `only` some. */
export const lastWritten = Effect.fnUntraced(function* (
  catalog: Catalog,
  machine: string | undefined,
  project: Project,
  only?: ReadonlyArray<Pick<Pin, "kind" | "name">>,
) {
  const keys = only && new Set(only.map(keyOf))
  const rows = installedIn(catalog, machine, project).filter((row) => keys?.has(keyOf(row)) ?? true)
  const blobs = yield* readBlobs(rows.flatMap(({ digest, pin }) => [digest, pin]))
  return new Map(
    rows.map(({ kind, name, pin, digest, copied }): [string, LastWritten] => {
      const [list, entry] = [blobs.get(digest), blobs.get(pin)]
      const files = list ? parseFileList(list) : []
      const installed = { pin, digest, copied }
      return [keyOf({ kind, name }), { kind, name, installed, pin: entry && decodePin(textOf(entry)), files }]
    }),
  )
})

/** The same, outside a change. */
export const readLastWritten = Effect.fnUntraced(function* (project: Project, only?: ReadonlyArray<Pin>) {
  const machine = yield* (yield* AgentFolders).machine
  return yield* lastWritten(yield* readCatalog(installedRows(machine)), machine, project, only)
})

export const replaceableIn = (
  project: Project,
  pin: Pin | undefined,
  only?: ReadonlyArray<{ readonly path: string }>,
) =>
  Effect.map(project.foldersOf(pin ?? { agents: [] }), (folders) => {
    if (!pin) return []
    const outline = outlineOf(pin, project.fingerprint)
    const paths = new Set((only ?? outline.files).map(({ path }) => path))
    return layOut({ ...outline, files: outline.files.filter(({ path }) => paths.has(path)) }, folders).map(
      replaceableOf,
    )
  })

/** What may be on disk for a pin: the version in the lock, or the one last written if git has moved the lock since. */
export const replaceableFor = (project: Project, pin: Pin | undefined, last: LastWritten | undefined) =>
  !pin && !last
    ? Effect.succeed([])
    : Effect.zipWith(
        replaceableIn(project, pin),
        replaceableIn(
          project,
          pin && last?.pin && pinText(pin) === pinText(last.pin) ? undefined : last?.pin,
          last?.files,
        ),
        (locked, written) => [...locked, ...written],
      )

/**
 * The parts of an update that put `files` in every folder of a pin. Wiring that has not been agreed to on this computer
 * stays in the lock and out of the folders.
 */
export const placed = Effect.fnUntraced(function* (
  { collector }: PlanContext,
  project: Project,
  wanted: Pin,
  files: ReadonlyArray<LoadedFile>,
  copied = false,
) {
  const folders = yield* project.foldersOf(wanted)
  const made = (pin: Pin) => {
    const generated = generatedFor({ ...pin, files }, folders)
    return { generated, pin: pin.layout ? { ...pin, generated: pinnedFiles(generated, project.fingerprint) } : pin }
  }
  const locked = made(wanted)
  const isHeldBack = wanted.layout && !(yield* isAgreed({ ...wanted, files }))
  const { pin, generated } = isHeldBack ? made({ ...wanted, whole: undefined }) : locked
  return {
    kind: pin.kind,
    name: pin.name,
    pin: locked.pin,
    installed: { pin: collector.pin(pin), digest: collector.files(files), copied },
    after: layOut({ ...pin, files, generated }, folders),
  }
})

export const decidePinChange = (
  catalog: Catalog,
  { installed: to, ...change }: Omit<PinChanged, "installed"> & { readonly installed: Installed | null },
): ReadonlyArray<FolderFact> => {
  const row = catalog.get(installedPins, pinId(change))
  const from = row ? { pin: row.pin, digest: row.digest, copied: row.copied } : null
  const isSame = change.lock.from === change.lock.to && from?.pin === to?.pin && from?.digest === to?.digest
  return isSame && change.swaps.length === 0 ? [] : [PinChanged.make({ ...change, installed: { from, to } })]
}

/** Plans updates against the disk, and gives the events of those that change anything. */
export const decidePins = Effect.fnUntraced(function* (
  { catalog, machine, collector, planned }: PlanContext,
  project: Project,
  action: Action,
  updates: ReadonlyArray<PinUpdate>,
) {
  const next = new Map<string, Pin | undefined>([
    ...project.pins,
    ...updates.map((one) => [keyOf(one), one.pin] as const),
  ])
  const [, reason, code = "invalid-lock"] = firstProblem([...next.values()].filter((pin) => pin !== undefined)) ?? []
  if (reason)
    return yield* new Refused({ code, message: `${project.root} cannot take this: ${reason}. Nothing was changed.` })

  planned.project = project
  for (const update of updates) planned.pins.add(keyOf(update))
  const moves = yield* planMoves(updates, project.fingerprint)
  const entry = (pin: Pin | undefined) => (pin ? collector.pin(pin) : null)
  const facts = moves.flatMap(({ kind, name, pin, installed, steps }) =>
    decidePinChange(catalog, {
      ...{ machine, action, kind, name, project: project.root },
      lock: { from: entry(project.pins.get(keyOf({ kind, name }))), to: entry(pin) },
      installed,
      swaps: steps.filter(changesAnything).map((step) => collector.swap(step)),
    }),
  )
  return { facts, steps: moves.flatMap(({ steps }) => steps) }
})
