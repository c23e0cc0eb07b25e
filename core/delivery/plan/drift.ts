import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { AgentFolders } from "../port.js"
import type { HashedFile } from "./files.js"
import type { Fingerprint } from "./fingerprints.js"
import { addressOf, type FolderContent } from "./layout.js"
import { loadAll } from "./step.js"

export const Difference = Schema.Struct({ path: Schema.String, change: Schema.Literal("edited", "added", "missing") })
export type Difference = typeof Difference.Type

/** What running a skill, or opening it in an editor, leaves behind. It is nobody's edit. */
export const isTemporary = (path: string): boolean =>
  /(?:^|\/)(?:__pycache__|\.venv|\.pytest_cache)\/|(?:\.swp|~)$/.test(path)

/** How a place differs from what belongs there, in paths below it. An empty path is the place itself. */
export const differencesAt = Effect.fnUntraced(function* (
  content: FolderContent<HashedFile>,
  siblings: ReadonlyArray<FolderContent<HashedFile>>,
  fingerprint: Fingerprint,
) {
  const found = yield* (yield* AgentFolders).look(content)
  const whole = (change: Difference["change"]): ReadonlyArray<Difference> => [{ path: "", change }]
  if (found.kind === "nothing") return whole("missing")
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
