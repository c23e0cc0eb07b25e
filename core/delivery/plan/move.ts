import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Resolution } from "../../files/merge.js"
import { Refused, type Remedy, remedy, retryWith } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import { count } from "../../kernel/text.js"
import { joined } from "../paths.js"
import type { Fingerprint } from "./fingerprints.js"
import { addressOf, type FolderContent, joinReplaceable, type Replaceable } from "./layout.js"
import { type Handling, planStep, type Step } from "./step.js"

/** One skill or plugin going from some places to others. */
export interface Move {
  readonly before: ReadonlyArray<Replaceable>
  readonly after: ReadonlyArray<FolderContent>
  /** Given the versions that may be on disk, the likeliest first, the user's edits to them are merged. */
  readonly handling:
    | Exclude<Handling, object>
    | { readonly base: ReadonlyArray<FolderContent>; readonly prefer: Resolution | undefined }
}

const handlingAt = ({ handling }: Move, address: string): Handling => {
  if (typeof handling === "string") return handling
  const bases = handling.base.filter((content) => addressOf(content) === address).map(({ files }) => files)
  return bases.length > 0 ? { bases, prefer: handling.prefer } : "spare"
}

/** Gives each move its steps. If one skill replaces another at a path, that is one step. */
export const planMoves = Effect.fnUntraced(function* <M extends Move>(
  moves: ReadonlyArray<M>,
  fingerprint: Fingerprint,
) {
  const progress = yield* Progress
  const replaceable = new Map<string, Replaceable>()
  for (const old of moves.flatMap(({ before }) => before)) {
    replaceable.set(addressOf(old), joinReplaceable(replaceable.get(addressOf(old)), old))
  }
  const taken = new Set<string>()
  for (const path of moves.flatMap(({ after }) => after.map(addressOf))) {
    if (taken.size < taken.add(path).size) continue
    return yield* new Refused({
      code: "name-taken",
      message: `A skill and a plugin would both be at ${path}. Nothing was changed.`,
      facts: { path },
      remedies: [remedy("link the plugin as separate skills", "link", { names: null, flat: true })],
    })
  }
  const planned: Array<M & { readonly steps: ReadonlyArray<Step> }> = []
  for (const move of moves) {
    progress.report({ label: "Comparing", done: planned.length, total: moves.length })
    const wanted = new Map(move.after.map((content) => [addressOf(content), content]))
    const left = move.before.filter((old) => !taken.has(addressOf(old)))
    const places = new Map(
      [...left, ...move.after].map(({ root, path }) => [addressOf({ root, path }), { root, path }]),
    )
    const siblings = new Map([...places.keys()].map((address) => [address, wanted.has(address)]))
    const steps = yield* Effect.forEach(places, ([address, place]) =>
      planStep({
        place,
        replaceable: replaceable.get(address),
        wanted: wanted.get(address),
        handling: handlingAt(move, address),
        fingerprint,
        siblings,
      }),
    )
    planned.push({ ...move, steps })
  }
  return planned
})

export const blockedPaths = ({ place, blocked }: Step): ReadonlyArray<string> =>
  blocked.map((path) => joined(addressOf(place), path))

export const changedSince = (path: string) =>
  new Refused({
    code: "changed-meanwhile",
    message: `${path} has changed meanwhile, and was left as it is.`,
    facts: { path },
  })

/** For a command that can be forced. What even that does not replace has no remedy but to move it. */
export const keepOrReplace = (forced: boolean, global: boolean): ReadonlyArray<Remedy> =>
  forced
    ? []
    : [remedy("keep your changes", "adopt", { global }), retryWith("replace them, saved for undo", { force: true })]

export const refuseBlocked = (steps: ReadonlyArray<Step>, remedies: ReadonlyArray<Remedy> = []) => {
  const paths = steps.flatMap(blockedPaths)
  if (paths.length === 0) return Either.void
  const what = paths.length === 1 ? "A file of yours is" : `${count(paths.length, "file")} of yours are`
  return Either.left(
    new Refused({
      code: "changed-meanwhile",
      message: `${what} in the way.${remedies.length === 0 ? " Move it and try again." : ""} Nothing was changed.`,
      details: paths.map((subject) => ({ subject, note: "edited, or not written by this library" })),
      facts: { paths },
      remedies,
    }),
  )
}
