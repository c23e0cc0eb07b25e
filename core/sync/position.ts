// Where the library stands against its last sync, from its rows and events alone.
import * as Effect from "effect/Effect"
import { LinkChanged } from "../delivery/events.js"
import { eventsBetween } from "../ledger/events/find-events.js"
import type { View } from "../ledger/read/view.js"
import { CATALOG } from "../ledger/rows/rows.js"
import { selecting } from "../ledger/rows/selection.js"
import { OWN, pushedCommits, syncStates } from "./events.js"

export const ownState = selecting(syncStates.row(OWN), pushedCommits.row(OWN))

export const stateIn = ({ catalog }: View) => catalog.get(syncStates, OWN)

export const versionOf = ({ heads }: View): number => heads.get(CATALOG)?.version ?? 0

/** Whether the repository is known to have got the commit of the last sync. */
export const isPushed = (view: View): boolean => {
  const state = stateIn(view)
  return state?.commit === state?.parent || state?.commit === view.catalog.get(pushedCommits, OWN)
}

export interface Machine {
  readonly id: string | undefined
  /** Those that are installed, and have a user-level folder. */
  readonly agents: ReadonlyArray<string>
}

/** Whether the last sync was between these two, and left nothing out. */
export const isSettled = (view: View, location: string, { id, agents }: Machine): boolean => {
  const state = stateIn(view)
  return (
    state?.remote === location &&
    state.held.length === 0 &&
    state.machine === id &&
    state.agents.join() === agents.join()
  )
}

/** More events than this are not read to see what they changed. */
const MOST_READ = 200

/** The events since the last sync that may have changed the snapshot. Undefined if that is not known. */
export const eventsSince = Effect.fnUntraced(function* (view: View) {
  const [from, to] = [stateIn(view)?.version, versionOf(view)]
  if (!from || to - from > MOST_READ) return undefined
  const events = yield* eventsBetween(from + 1, to)
  return events.filter((event) => event.definition.scope !== "machine" || LinkChanged.is(event))
})
