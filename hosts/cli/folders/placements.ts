import * as Arr from "effect/Array"
import type { Placement } from "../../../core/delivery/agents/destination.js"
import { count } from "../../../core/kernel/text.js"

/** A few names, or how many there are. */
export const listed = (items: ReadonlyArray<{ readonly name: string; readonly kind?: string }>): string => {
  if (items.length <= 4) return items.map(({ name, kind }) => (kind === "plugin" ? `plugin ${name}` : name)).join(", ")
  return Object.entries(Arr.groupBy(items, ({ kind }) => kind ?? "skill"))
    .map(([kind, some]) => count(some.length, kind))
    .join(" and ")
}

/** One line for each set of folders. */
export const placementLines = (verb: string, preposition: string, placements: ReadonlyArray<Placement> = []) =>
  Object.entries(Arr.groupBy(placements, ({ folders }) => folders.join(", "))).map(
    ([folders, some]) => `${verb} ${listed(some)} ${preposition} ${folders}.`,
  )
