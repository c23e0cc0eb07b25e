import * as Effect from "effect/Effect"
import { type FileEntry, parseFileList } from "../../files/file-list.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Digest } from "../../kernel/digest.js"
import { Refused } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { readBlobs } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Written } from "../apply/receipt.js"
import type { Action, FolderFact } from "../events.js"
import { PinChanged } from "../events.js"
import { firstProblem, pinText } from "../lock/lock.js"
import type { Project } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { outlineOf } from "../lock/pinning.js"
import { type Installed, installedPins, type Kind } from "../tables.js"
import type { BlobCollector } from "./blob-collector.js"
import { layOut, replaceableOf } from "./layout.js"
import { type Move, planMoves } from "./move.js"
import { changesAnything } from "./step.js"

/** What a decision about folders works with. */
export interface PlanContext {
  readonly catalog: Catalog
  readonly machine: string
  /** What is in the user's folders. */
  readonly written: ReadonlyArray<Written>
  readonly collector: BlobCollector
}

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

/** What this library last wrote to a project, by `keyOf`. */
export const lastWritten = Effect.fnUntraced(function* (
  catalog: Catalog,
  machine: string | undefined,
  { root }: Project,
) {
  const rows = [...catalog.all(installedPins).values()].filter((row) => row.machine === machine && row.project === root)
  const lists = yield* readBlobs(rows.map(({ digest }) => digest))
  const written = new Map<string, LastWritten>()
  for (const { kind, name, pin, digest, copied } of rows) {
    const list = lists.get(digest)
    const files = list ? parseFileList(list) : []
    written.set(keyOf({ kind, name }), {
      kind,
      name,
      installed: { pin, digest, copied },
      pin: yield* readPin(pin),
      files,
    })
  }
  return written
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

/** The parts of a repin that put `files` in every folder of `pin`. */
export const placed = (
  { collector }: PlanContext,
  project: Project,
  pin: Pin,
  files: ReadonlyArray<LoadedFile>,
  copied = false,
) =>
  Effect.map(project.foldersOf(pin), (folders) => ({
    kind: pin.kind,
    name: pin.name,
    pin,
    installed: { pin: collector.pin(pin), digest: collector.files(files), copied },
    after: layOut({ ...pin, files }, folders),
  }))

/** Plans updates against the disk, and gives the events of those that change anything. */
export const decidePins = Effect.fnUntraced(function* (
  { machine, collector }: PlanContext,
  project: Project,
  written: ReadonlyMap<string, LastWritten>,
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

  const planned = yield* planMoves(updates, project.fingerprint)
  const entry = (pin: Pin | undefined) => (pin ? collector.pin(pin) : null)
  const facts = planned.flatMap(({ kind, name, pin, installed, steps }): ReadonlyArray<FolderFact> => {
    const lock = { from: entry(project.pins.get(keyOf({ kind, name }))), to: entry(pin) }
    const before = written.get(keyOf({ kind, name }))?.installed ?? null
    const swaps = steps.filter(changesAnything).map((step) => collector.swap(step))
    const same = lock.from === lock.to && before?.pin === installed?.pin && before?.digest === installed?.digest
    if (same && swaps.length === 0) return []
    const where = { machine, action, kind, name, project: project.root }
    return [PinChanged.make({ ...where, lock, installed: { from: before, to: installed }, swaps })]
  })
  return { facts, steps: planned.flatMap(({ steps }) => steps) }
})
