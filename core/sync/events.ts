import * as Schema from "effect/Schema"
import { count } from "../kernel/text.js"
import { defineEvent, type Opposite } from "../ledger/events/definition.js"
import { table } from "../ledger/rows/table.js"

/** Where the last sync left off. It is a row, so that a backup or an undo takes it back together with the skills. */
export const SyncState = Schema.Struct({
  remote: Schema.String,
  /** The merged commit, and the one it was made on. It is recorded before its push, which may never have happened. */
  commit: Schema.optional(Schema.String),
  parent: Schema.optional(Schema.String),
  /** What was left out, each with the commit at which both sides last agreed on it. */
  held: Schema.Array(Schema.Struct({ key: Schema.String, base: Schema.optional(Schema.String) })),
  /** The agents that were installed on that machine. A missing link for any other is no unlink. */
  machine: Schema.optional(Schema.String),
  agents: Schema.Array(Schema.String),
  /** The catalog's version after the sync. */
  version: Schema.Number,
  time: Schema.String,
})
export type SyncState = typeof SyncState.Type

export const syncStates = table("sync", SyncState)
export const OWN = "own"

/** The last commit that is known to have arrived. */
export const pushedCommits = table("sync-pushed", Schema.String)

/** By a skill's id here, its id in the repository, where that is another. */
export const sharedIds = table("shared-id", Schema.String)

const change = <A, I>(value: Schema.Schema<A, I>) => ({ from: Schema.NullOr(value), to: Schema.NullOr(value) })

/** Opens the change of a sync. The events of what it brought follow. */
export const LibrarySynced = defineEvent(
  "LibrarySynced",
  Schema.Struct({
    ...change(SyncState),
    ids: Schema.Array(Schema.Struct({ id: Schema.String, ...change(Schema.String) })),
    received: Schema.Number,
    isUndo: Schema.optional(Schema.Boolean),
  }),
)({
  scope: "machine",
  undoAccess: "admin",
  skippable: true,
  project: ({ to, ids }) => [
    to ? syncStates.put(OWN, to) : syncStates.remove(OWN),
    ...ids.map(({ id, to }) => (to === null ? sharedIds.remove(id) : sharedIds.put(id, to))),
  ],
  // The base goes back too, or the next sync would send the undo to every machine as a removal.
  opposite: ({ from, to, ids, received, isUndo }): Opposite => {
    if (to && received === 0 && !isUndo) return []
    const neverSynced = to && { remote: to.remote, held: [], agents: [], version: 0, time: to.time }
    const back = ids.map(({ id, from, to }) => ({ id, from: to, to: from }))
    return [LibrarySynced.make({ from: to, to: from ?? neverSynced, ids: back, received, isUndo: !isUndo })]
  },
  describe: ({ from, to, received, isUndo }) => {
    if (!to) return { summary: `stopped syncing with ${from?.remote}`, names: [] }
    const summary = isUndo
      ? `took back a sync with ${to.remote}, on this machine and until the next sync`
      : `synced with ${to.remote}, receiving ${count(received, "change")}`
    return { summary, names: [] }
  },
})

export const SyncPushed = defineEvent(
  "SyncPushed",
  Schema.Struct({ remote: Schema.String, commit: Schema.String }),
)({
  scope: "machine",
  undoAccess: "admin",
  skippable: true,
  project: ({ commit }) => [pushedCommits.put(OWN, commit)],
  opposite: (): Opposite => [],
  describe: ({ remote, commit }) => ({ summary: `pushed ${commit.slice(0, 7)} to ${remote}`, names: [] }),
})
