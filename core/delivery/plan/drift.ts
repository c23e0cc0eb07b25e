import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { AgentFolders } from "../port.js"
import type { Fingerprint } from "./fingerprints.js"
import { addressOf, type Slot } from "./layout.js"
import type { Stamped } from "./plan.js"
import { loadAll } from "./step.js"

export const Difference = Schema.Struct({ path: Schema.String, change: Schema.Literal("edited", "added", "missing") })
export type Difference = typeof Difference.Type

/** What running a skill, or opening it in an editor, leaves behind. It is nobody's edit. */
export const isLitter = (path: string): boolean =>
  /(?:^|\/)(?:__pycache__|\.venv|\.pytest_cache)\/|(?:\.swp|~)$/.test(path)

/** How a spot differs from what belongs there, in paths below it. An empty path is the spot itself. */
export const differencesAt = Effect.fnUntraced(function* (
  slot: Slot<Stamped>,
  siblings: ReadonlyArray<Slot<Stamped>>,
  fingerprint: Fingerprint,
) {
  const found = yield* (yield* AgentFolders).look(slot)
  const whole = (change: Difference["change"]): ReadonlyArray<Difference> => [{ path: "", change }]
  if (found.kind === "nothing") return whole("missing")
  if (
    found.kind === "link" &&
    (found.target === slot.link || siblings.some((other) => addressOf(other) === found.leadsTo))
  )
    return []
  if (found.kind !== "folder" || slot.link !== undefined) return whole("edited")

  const expected = new Map(slot.files.map(({ path, digest }) => [path, digest]))
  const present = yield* loadAll(
    found.files.filter(({ path }) => expected.has(path)),
    addressOf(slot),
  )
  const digests = new Map(present.map((file) => [file.path, fingerprint(file).digest]))
  const added = [...found.files.map(({ path }) => path), ...found.others].filter(
    (path) => !expected.has(path) && !isLitter(path),
  )
  const differences: ReadonlyArray<Difference> = [
    ...slot.files.flatMap(
      ({ path, digest }): ReadonlyArray<Difference> =>
        digests.get(path) === digest ? [] : [{ path, change: digests.has(path) ? "edited" : "missing" }],
    ),
    ...added.map((path): Difference => ({ path, change: "added" })),
  ]
  return differences
})
