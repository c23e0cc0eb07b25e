import * as Effect from "effect/Effect"
import { Sha256 } from "../../kernel/digest.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Action, FolderFact } from "../events.js"
import { LinkChanged } from "../events.js"
import type { Spot } from "../port.js"
import { linkId, links, type Target } from "../tables.js"
import { exactly } from "./fingerprints.js"
import { addressOf, slotsOf } from "./layout.js"
import { type Move, planMoves } from "./move.js"
import type { Bench } from "./repin.js"
import { type Subject, switchedOn, unitOf } from "./subject.js"

export const targetsOf = (catalog: Catalog, machine: string | undefined, { id }: Subject): ReadonlyArray<Target> =>
  (machine === undefined ? undefined : catalog.get(links, linkId({ machine, subject: id }))?.targets) ?? []

export const foldersFor = (targets: ReadonlyArray<Target>): ReadonlyArray<Spot> =>
  [...new Set(targets.map(({ folder }) => folder))].map((root) => ({ root, path: "" }))

/** What a subject puts in the user's folders while the library is as `catalog` has it. */
export const userSlots = (catalog: Catalog, subject: Subject, targets: ReadonlyArray<Target>) => {
  const shown = targets.length > 0 ? switchedOn(catalog, subject) : undefined
  return shown ? Effect.map(unitOf(subject, shown), (unit) => slotsOf(unit, foldersFor(targets))) : Effect.succeed([])
}

/** One subject's part in a change to the user's folders. */
export interface Relink extends Omit<Move, "before"> {
  readonly subject: Subject
  readonly targets: ReadonlyArray<Target>
}

export const decideRelinks = Effect.fnUntraced(function* (
  { catalog, machine, keeper, written }: Bench,
  action: Action,
  relinks: ReadonlyArray<Relink>,
) {
  const moves = relinks.map((relink) => ({
    ...relink,
    before: written.filter(({ subject }) => subject === relink.subject.id),
  }))
  const planned = yield* planMoves(moves, exactly(yield* Sha256))
  const facts = planned.flatMap(({ subject, targets, steps, before, after }): ReadonlyArray<FolderFact> => {
    const from = targetsOf(catalog, machine, subject)
    // The follower writes a spot only when the library has changed for it, so one that was deleted needs a swap too.
    const [had, has] = [new Set(before.map(addressOf)), new Set(after.map(addressOf))]
    const lost = steps.filter(
      ({ spot, rewrite }) => rewrite.found === "nothing" && had.has(addressOf(spot)) && has.has(addressOf(spot)),
    )
    const swaps = [...steps.filter(({ touched }) => touched), ...lost].map((step) => keeper.swap(step))
    const moved = swaps.some((swap) => Object.keys({ ...swap.from, ...swap.to }).length > 0)
    if (from.length === targets.length && !moved && (swaps.length === 0 || action === "link")) return []
    const { id, kind, name } = subject
    return [LinkChanged.make({ machine, action, kind, name, subject: id, targets: { from, to: targets }, swaps })]
  })
  return { facts, steps: planned.flatMap(({ steps }) => steps) }
})
