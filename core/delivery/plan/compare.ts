import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Placement } from "../agents/destination.js"
import type { Project } from "../lock/open-project.js"
import type { Pin } from "../lock/pin.js"
import { outlineOf } from "../lock/pinning.js"
import { below, joined } from "../paths.js"
import type { InstallPath } from "../port.js"
import { AgentFolders } from "../port.js"
import type { HashedFile } from "./files.js"
import type { Fingerprint } from "./fingerprints.js"
import { addressOf, type FolderContent, layOut } from "./layout.js"
import { loadAll } from "./step.js"

const Difference = Schema.Struct({
  path: Schema.String,
  change: Schema.Literal("edited", "added", "missing"),
  /** Set for a missing symlink that git wrote as a text file. */
  isText: Schema.optional(Schema.Boolean),
})
type Difference = typeof Difference.Type

/** What running a skill, or opening it in an editor, leaves behind. It is not an edit. */
export const isTemporary = (path: string): boolean =>
  /(?:^|\/)(?:__pycache__|\.venv|\.pytest_cache)\/|(?:\.swp|~)$/.test(path)

/** How a place differs from what belongs there, in paths below it. An empty path is the place itself. */
const differencesAt = Effect.fnUntraced(function* (
  content: FolderContent<HashedFile>,
  siblings: ReadonlyArray<FolderContent<HashedFile>>,
  fingerprint: Fingerprint,
) {
  const found = yield* (yield* AgentFolders).look(content)
  const whole = (change: Difference["change"]): ReadonlyArray<Difference> => [{ path: "", change }]
  if (found.kind === "nothing") return whole("missing")
  if (found.kind === "link" && found.isText && found.target === content.link)
    return whole("missing").map((difference): Difference => ({ ...difference, isText: true }))
  if (
    found.kind === "link" &&
    (found.target === content.link || siblings.some((other) => addressOf(other) === found.leadsTo))
  )
    return []
  if (found.kind !== "folder" || content.link !== undefined) return whole("edited")

  const expected = new Map(content.files.map(({ path, digest }) => [path, digest]))
  const present = yield* loadAll(
    found.files.filter(({ path }) => expected.has(path)),
    addressOf(content),
  )
  const digests = new Map(present.map((file) => [file.path, fingerprint(file).digest]))
  const added = [...found.files.map(({ path }) => path), ...found.others].filter(
    (path) => !expected.has(path) && !isTemporary(path),
  )
  const differences: ReadonlyArray<Difference> = [
    ...content.files.flatMap(
      ({ path, digest }): ReadonlyArray<Difference> =>
        digests.get(path) === digest ? [] : [{ path, change: digests.has(path) ? "edited" : "missing" }],
    ),
    ...added.map((path): Difference => ({ path, change: "added" })),
  ]
  return differences
})

export const Copy = Schema.Struct({
  ...Placement.omit("folders").fields,
  folder: Schema.String,
  /**
   * `stale`: as Skillbook wrote it, but the lock or the library has another version. `pending`: its write is unfinished.
   * `still-pinned`: as the lock says, although it is disabled in the library. `unmanaged`: not Skillbook's at all.
   */
  state: Schema.Literal("ok", "edited", "missing", "stale", "pending", "disabled", "still-pinned", "unmanaged"),
  /** In paths from `folder`. */
  differences: Schema.Array(Difference),
})
export type Copy = typeof Copy.Type

type Comparison = Pick<Copy, "state" | "differences">

export const AS_WANTED: Comparison = { state: "ok", differences: [] }

export const copyOf = ({ name, kind }: Pin, folder: InstallPath, found: Comparison): Copy => ({
  name,
  kind,
  scope: "project",
  folder: folder.path,
  ...found,
})

export const compare = Effect.fnUntraced(function* (
  folder: InstallPath,
  layout: ReadonlyArray<FolderContent<HashedFile>>,
  fingerprint: Fingerprint,
) {
  const differences: Array<Difference> = []
  for (const content of layout) {
    const inside = below(addressOf(folder), addressOf(content))
    if (inside === undefined) continue
    for (const difference of yield* differencesAt(content, layout, fingerprint))
      differences.push({ ...difference, path: joined(inside, difference.path) })
  }
  const state: Copy["state"] =
    differences.length === 0 ? "ok" : differences.every(({ change }) => change === "missing") ? "missing" : "edited"
  return { state, differences }
})

export const pinLayout = (project: Project, pin: Pin) =>
  Effect.map(project.foldersOf(pin), (folders) => layOut(outlineOf(pin, project.fingerprint), folders))

export const pinCopies = Effect.fnUntraced(function* (project: Project, pin: Pin) {
  const layout = yield* pinLayout(project, pin)
  return yield* Effect.forEach(yield* project.foldersOf(pin), (folder) =>
    Effect.map(compare(folder, layout, project.fingerprint), (found) => copyOf(pin, folder, found)),
  )
})
