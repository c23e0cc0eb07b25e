import * as Schema from "effect/Schema"
import type { Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { table } from "../../ledger/rows/table.js"

/** `name` is the one it had when it joined. The id is what counts, so a member can be renamed. */
export const Membership = Schema.Struct({
  set: Schema.String,
  kind: Schema.Literal("skill", "plugin"),
  id: Schema.String,
  name: Schema.String,
})
export type Membership = typeof Membership.Type

/** A set exists while it has a row here. A row outlives its member, so that undoing a removal restores the set too. */
export const memberships = table("set-member", Membership)

export const setPrefix = (set: string): string => `${set} `

export const membershipId = ({ set, kind, id }: Membership): string => `${setPrefix(set)}${kind} ${id}`

const inLibrary = {
  scope: "library",
  undoAccess: "write",
  skippable: true,
  concerns: ({ id }: Membership) => [id],
} as const

export const AddedToSet = defineEvent(
  "AddedToSet",
  Membership,
)({
  ...inLibrary,
  project: (data) => [memberships.put(membershipId(data), data)],
  opposite: (data): Opposite => [RemovedFromSet.make(data)],
  describe: ({ set, name }) => ({ summary: `added ${name} to the set ${set}`, names: [name] }),
})

export const RemovedFromSet = defineEvent(
  "RemovedFromSet",
  Membership,
)({
  ...inLibrary,
  skipsReview: () => true,
  project: (data) => [memberships.remove(membershipId(data))],
  opposite: (data): Opposite => [AddedToSet.make(data)],
  describe: ({ set, name }) => ({ summary: `took ${name} out of the set ${set}`, names: [name] }),
})
