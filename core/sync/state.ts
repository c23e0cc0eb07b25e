import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { skills } from "../catalog/skill/tables.js"
import { operation } from "../kernel/operation.js"
import { readView } from "../ledger/library.js"
import { conflictOf, SyncConflict } from "./merge/conflict.js"
import { eventsSince, isPushed, stateIn } from "./position.js"

export const SyncSummary = Schema.Struct({
  remote: Schema.NullOr(Schema.String).annotations({ description: "Null if the library syncs with no repository" }),
  syncedAt: Schema.NullOr(Schema.String).annotations({ description: "The last sync that found anything to do" }),
  needsSync: Schema.Boolean.annotations({
    description: "Whether the library has changed since, or that sync's push is not known to have arrived",
  }),
  leftOut: Schema.Number.annotations({ description: "How many skills and plugins that sync refused" }),
  conflicts: Schema.Array(SyncConflict).annotations({ description: "Each is open until keptAs is removed or renamed" }),
})

export const syncState = operation({
  summary: "Say where the library syncs to, whether it has changed since, and which conflicts are open",
  access: "read",
  input: Schema.Struct({}),
  output: SyncSummary,
  run: Effect.fn("syncState")(function* () {
    const view = yield* readView()
    const state = stateIn(view)
    const conflicts = [...view.catalog.all(skills).values()].flatMap(
      ({ name: keptAs }): ReadonlyArray<SyncConflict> => {
        const name = conflictOf(keptAs)
        return name ? [{ kind: "skill", name, reason: "overlap", keptAs }] : []
      },
    )
    if (!state) return { remote: null, syncedAt: null, needsSync: false, leftOut: 0, conflicts }
    const needsSync = !isPushed(view) || (yield* eventsSince(view))?.length !== 0
    return { remote: state.remote, syncedAt: state.time, needsSync, leftOut: state.held.length, conflicts }
  }),
})
