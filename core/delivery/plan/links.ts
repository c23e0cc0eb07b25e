import * as Effect from "effect/Effect"
import { Sha256 } from "../../kernel/digest.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Action, FolderFact } from "../events.js"
import { LinkChanged } from "../events.js"
import type { InstallPath } from "../port.js"
import { linkId, links, type Target } from "../tables.js"
import { exactly } from "./fingerprints.js"
import { addressOf, layOut } from "./layout.js"
import { type Move, planMoves } from "./move.js"
import type { PlanContext } from "./pins.js"
import { bundleOf, type Subject, switchedOn } from "./subject.js"

export const targetsOf = (catalog: Catalog, machine: string | undefined, { id }: Subject): ReadonlyArray<Target> =>
  (machine === undefined ? undefined : catalog.get(links, linkId({ machine, subject: id }))?.targets) ?? []

export const foldersFor = (targets: ReadonlyArray<Target>): ReadonlyArray<InstallPath> =>
  [...new Set(targets.map(({ folder }) => folder))].map((root) => ({ root, path: "" }))

/** What a subject puts in the user's folders while the library is as `catalog` has it. */
export const userLayout = (catalog: Catalog, subject: Subject, targets: ReadonlyArray<Target>) => {
  const shown = targets.length > 0 ? switchedOn(catalog, subject) : undefined
  return shown
    ? Effect.map(bundleOf(subject, shown), (bundle) => layOut(bundle, foldersFor(targets)))
    : Effect.succeed([])
}

/** One subject's part in a change to the user's folders. */
export interface LinkUpdate extends Omit<Move, "before"> {
  readonly subject: Subject
  readonly targets: ReadonlyArray<Target>
}

export const decideLinks = Effect.fnUntraced(function* (
  { catalog, machine, collector, written }: PlanContext,
  action: Action,
  updates: ReadonlyArray<LinkUpdate>,
) {
  const moves = updates.map((update) => ({
    ...update,
    before: written.filter(({ subject }) => subject === update.subject.id),
  }))
  const planned = yield* planMoves(moves, exactly(yield* Sha256))
  const facts = planned.flatMap(({ subject, targets, steps, before, after }): ReadonlyArray<FolderFact> => {
    const from = targetsOf(catalog, machine, subject)
    // The follower writes a place only when the library has changed for it, so one that was deleted needs a swap too.
    const [had, has] = [new Set(before.map(addressOf)), new Set(after.map(addressOf))]
    const lost = steps.filter(
      ({ place, rewrite }) => rewrite.found === "nothing" && had.has(addressOf(place)) && has.has(addressOf(place)),
    )
    const swaps = [...steps.filter(({ touched }) => touched), ...lost].map((step) => collector.swap(step))
    const moved = swaps.some((swap) => Object.keys({ ...swap.from, ...swap.to }).length > 0)
    if (from.length === targets.length && !moved && (swaps.length === 0 || action === "link")) return []
    const { id, kind, name } = subject
    return [LinkChanged.make({ machine, action, kind, name, subject: id, targets: { from, to: targets }, swaps })]
  })
  return { facts, steps: planned.flatMap(({ steps }) => steps) }
})
