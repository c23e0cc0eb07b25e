import * as Effect from "effect/Effect"
import type { Event } from "../../ledger/events/definition.js"
import { readEvents } from "../../ledger/events/read-log.js"
import { Store, type StorePort } from "../../ledger/store/port.js"
import { CommandRunInThread, SkillLoadedInThread } from "../threads/events.js"
import { SkillUsedInAgent } from "./events.js"

export const USES = [SkillLoadedInThread, CommandRunInThread, SkillUsedInAgent]
const WINDOW = 2_000

/** Which skill was used, how and when. A prompt server's command has no skill. */
export const useIn = ({ type, data, time }: Event<(typeof USES)[number]>) => {
  if (type === "SkillUsedInAgent") return { id: data.id, how: data.how, time: data.usedAt }
  return type === "SkillLoadedInThread"
    ? ({ id: data.id, how: "load", time } as const)
    : ({ id: data.skill?.id, how: "command", time } as const)
}

interface Recent {
  readonly position: number
  /** Newest first. */
  readonly ids: ReadonlyArray<string | undefined>
  readonly counts: ReadonlyMap<string | undefined, number>
}

const followed = new WeakMap<StorePort, Recent>()

/**
 * How often each skill, by id, is among the latest uses. They are followed from the log: a counter in a row would make
 * every thread contend for it, and would count old uses for ever.
 */
export const recentUses = Effect.gen(function* () {
  const store = yield* Store
  const known = followed.get(store) ?? { position: 0, ids: [], counts: new Map<string, number>() }
  const events = yield* readEvents({ of: USES, after: known.position, newestFirst: true, limit: WINDOW })
  if (!events[0]) return known.counts
  const ids = [...events.map((event) => useIn(event).id), ...known.ids].slice(0, WINDOW)
  const counts = new Map<string | undefined, number>()
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1)
  followed.set(store, { position: events[0].position, ids, counts })
  return counts
})
