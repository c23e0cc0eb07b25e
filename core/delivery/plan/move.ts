import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Side } from "../../files/merge.js"
import { Refused } from "../../kernel/errors.js"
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
  /** With the layout as they may have been, the likelier first, edits to them are merged. */
  readonly handling:
    | Exclude<Handling, object>
    | { readonly base: ReadonlyArray<FolderContent>; readonly prefer: Side | undefined }
}

const handlingAt = ({ handling }: Move, address: string): Handling => {
  if (typeof handling === "string") return handling
  const bases = handling.base.filter((content) => addressOf(content) === address).map(({ files }) => files)
  return bases.length > 0 ? { bases, prefer: handling.prefer } : "spare"
}

/** Gives each move its steps. A place that one leaves and another takes is one step, of the newcomer's. */
export const planMoves = Effect.fnUntraced(function* <M extends Move>(
  moves: ReadonlyArray<M>,
  fingerprint: Fingerprint,
) {
  const progress = yield* Progress
  const claims = new Map<string, Replaceable>()
  for (const claim of moves.flatMap(({ before }) => before)) {
    claims.set(addressOf(claim), joinReplaceable(claims.get(addressOf(claim)), claim))
  }
  const taken = new Set(moves.flatMap(({ after }) => after.map(addressOf)))
  const planned: Array<M & { readonly steps: ReadonlyArray<Step> }> = []
  for (const move of moves) {
    progress.report({ label: "Comparing", done: planned.length, total: moves.length })
    const wanted = new Map(move.after.map((content) => [addressOf(content), content]))
    const left = move.before.filter((claim) => !taken.has(addressOf(claim)))
    const places = new Map(
      [...left, ...move.after].map(({ root, path }) => [addressOf({ root, path }), { root, path }]),
    )
    const siblings = new Map([...places.keys()].map((address) => [address, wanted.has(address)]))
    const steps = yield* Effect.forEach(places, ([address, place]) =>
      planStep({
        place,
        claim: claims.get(address),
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

/** The way on for a command that has --force. */
export const wayPast = (forced: boolean): string =>
  forced
    ? "Not even --force replaces a symlink inside a skill, or a file where its folder should be. Move it."
    : 'Take your changes in with "skillbook adopt", or pass --force, which saves them for undo first.'

export const refuseBlocked = (steps: ReadonlyArray<Step>, way: string): Either.Either<void, Refused> => {
  const obstacles = steps.flatMap(blockedPaths)
  if (obstacles.length === 0) return Either.void
  const what = obstacles.length === 1 ? "A file of yours is" : `${count(obstacles.length, "file")} of yours are`
  return Either.left(
    new Refused({
      code: "changed-meanwhile",
      message: `${what} in the way.\n${way} Nothing was changed.`,
      details: obstacles.map((subject) => ({ subject, note: "edited, or not written by Skillbook" })),
    }),
  )
}
