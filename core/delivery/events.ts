import * as Schema from "effect/Schema"
import { accepted, accepting } from "../catalog/accepted.js"
import { Digest, FileListDigest } from "../kernel/digest.js"
import type { DataOf, FactOf, Opposite } from "../ledger/events/definition.js"
import { defineEvent } from "../ledger/events/definition.js"
import { Installed, installedPins, Kind, linkId, links, pinId, Target } from "./tables.js"

export const Action = Schema.Literal("link", "unlink", "install", "adopt", "update", "undo")
export type Action = typeof Action.Type

/** A file list, the target of a symlink, or with neither, nothing. */
const Holding = Schema.Struct({ digest: Schema.optional(FileListDigest), link: Schema.optional(Schema.String) })

/** Files that are replaced by others. Both sides are in the ledger before a byte on disk changes. */
export const Swap = Schema.Struct({ root: Schema.String, path: Schema.String, from: Holding, to: Holding })
export type Swap = typeof Swap.Type

const transition = <A, I>(state: Schema.Schema<A, I>) => Schema.Struct({ from: state, to: state })

/** Several computers can share a library, and each acts on its own events alone. */
const common = {
  machine: Schema.String,
  action: Action,
  kind: Kind,
  name: Schema.String,
  swaps: Schema.Array(Swap),
  accepted,
}

const back = <A>({ from, to }: { readonly from: A; readonly to: A }) => ({ from: to, to: from })

const swappedBack = (swaps: ReadonlyArray<Swap>) => swaps.map((swap) => ({ ...swap, ...back(swap) })).reverse()

const done: Readonly<Record<Action, string>> = {
  link: "linked",
  unlink: "unlinked",
  install: "installed",
  adopt: "adopted",
  update: "updated",
  undo: "put back",
}

export const PinChanged = defineEvent(
  "PinChanged",
  Schema.Struct({
    ...common,
    project: Schema.String,
    /** Its entry in the lock file, which git changes too, and so need not be the one installed. */
    lock: transition(Schema.NullOr(Digest)),
    installed: transition(Schema.NullOr(Installed)),
  }),
)({
  scope: "machine",
  undoAccess: "admin",
  delivers: ({ kind, name }) => ({ kind, name }),
  skipsReview: () => true,
  project: ({ machine, project, kind, name, installed: { to } }) => {
    const key = { machine, project, kind, name }
    const row = to && { ...key, pin: to.pin, digest: to.digest, copied: to.copied }
    return [row ? installedPins.put(pinId(key), row) : installedPins.remove(pinId(key))]
  },
  opposite: ({ lock, installed, swaps, accepted: _, ...pin }): Opposite => [
    PinChanged.make({
      ...pin,
      action: "undo",
      lock: back(lock),
      installed: back(installed),
      swaps: swappedBack(swaps),
    }),
  ],
  describe: ({ action, kind, name, project, accepted }) => ({
    summary: `${done[action]} ${kind} ${name} in the project ${project}${accepting(accepted)}`,
    names: [name],
  }),
})
export type PinChanged = DataOf<typeof PinChanged>

/** Its swaps are only for folders that the user had a hand in. The rest follow from the library's state. */
export const LinkChanged = defineEvent(
  "LinkChanged",
  Schema.Struct({ ...common, subject: Schema.String, targets: transition(Schema.Array(Target)) }),
)({
  scope: "machine",
  undoAccess: "admin",
  delivers: ({ kind, name }) => ({ kind, name }),
  skipsReview: () => true,
  project: ({ machine, subject, targets: { to } }) => {
    const id = linkId({ machine, subject })
    const targets = to.map(({ folder, agent, ...plugin }) => ({ folder, agent, ...plugin }))
    return [targets.length > 0 ? links.put(id, { machine, subject, targets }) : links.remove(id)]
  },
  opposite: ({ targets, swaps, accepted: _, ...link }): Opposite => [
    LinkChanged.make({ ...link, action: "undo", targets: back(targets), swaps: swappedBack(swaps) }),
  ],
  describe: ({ action, kind, name, targets, accepted }) => {
    const readers = targets.to.map(({ agent, folder }) => agent ?? folder).join(", ") || "no agent"
    return {
      summary: `${done[action]} ${kind} ${name} for the user; it now goes to ${readers}${accepting(accepted)}`,
      names: [name],
    }
  },
})
export type LinkChanged = DataOf<typeof LinkChanged>

export type FolderFact = FactOf<typeof PinChanged | typeof LinkChanged>
