import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { change } from "../ledger/change.js"
import { readCatalog, readView } from "../ledger/library.js"
import { selecting } from "../ledger/rows/selection.js"
import { SyncChange } from "./changes.js"
import { LibrarySynced, OWN, type SyncState, syncStates } from "./events.js"
import { Team, teams } from "./follow/tables.js"
import { ownState, stateIn } from "./position.js"
import { Repositories } from "./repository.js"
import { SyncSummary, syncState } from "./state.js"
import { isInStep, planNow, thisMachine, withFolderEdits } from "./sync.js"

const unsentTo = Effect.fnUntraced(function* ({ remote, commit, parent }: SyncState) {
  const repository = yield* (yield* Repositories).open(remote)
  const [seen, machine] = [yield* repository.lastSeen, yield* thisMachine]
  if (!seen && parent) return { unsent: null, warnings: [] }
  const isSame = seen === commit && (yield* isInStep(remote, seen, machine))
  const plan = isSame ? undefined : (yield* planNow(repository, seen, machine)).plan
  const { outgoing, warnings } = yield* withFolderEdits(plan?.outgoing ?? [])
  return { unsent: outgoing, warnings: [...(plan?.warnings ?? []), ...warnings] }
}, Effect.scoped)

export const syncStatus = operation({
  summary: "Say where the library syncs to, what is unsent and which conflicts are open, without any request",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({
    ...SyncSummary.fields,
    unsent: Schema.NullOr(Schema.Array(SyncChange)).annotations({
      description: "Null if this machine has no copy of the repository to compare with",
    }),
    followed: Schema.Array(Team.pick("url", "agents")),
    warnings: Schema.Array(Warning),
  }),
  errors: ["invalid-source", "not-found", "purged"],
  run: Effect.fn("syncStatus")(function* () {
    const state = stateIn(yield* readView({ catalog: ownState }))
    const followed = [...(yield* readCatalog(selecting(teams.all))).all(teams).values()]
    return {
      ...(yield* syncState.run({})),
      followed: followed.map(({ url, agents }) => ({ url, agents })),
      ...(state ? yield* unsentTo(state) : { unsent: null, warnings: [] }),
    }
  }),
})

export const syncForget = operation({
  summary: "Stop syncing. The library and the repository keep all that they hold",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Struct({ remote: Schema.NullOr(Schema.String) }),
  run: () =>
    change(
      ({ catalog }) => {
        const from = catalog.get(syncStates, OWN)
        const facts = from ? [LibrarySynced.make({ from, to: null, ids: [], received: 0 })] : []
        return Effect.succeed({ facts, result: { remote: from?.remote ?? null } })
      },
      { catalog: ownState },
    ),
})
