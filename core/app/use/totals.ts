// Totals of use, kept beside the indexes. No commit waits for them: a read adds the events since the last read.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { USES, useIn } from "../../conversation/use/usage.js"
import { type Event, isUnknown } from "../../ledger/events/definition.js"
import { currentReader } from "../../ledger/events/find-events.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { saveDerived } from "../../ledger/read/stream-rows.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { INDEXES } from "../../ledger/store/port.js"
import { SkillInvoked } from "../../runnable/events.js"
import { type Counts, NO_TOTALS, TOTALS, type Totals, USE_TYPES } from "./stored-totals.js"

export const unused: Counts = { loads: 0, commands: 0, calls: 0, firstUsedAt: null, lastUsedAt: null }

const isUse = (event: Event): event is Event & Event<(typeof USES)[number]> => USES.some(({ is }) => is(event))

/** Its agent is the one that read its own folder, or else the host that served the skill. */
const useOf = (event: Event) => {
  const agent = event.actor.host
  if (SkillInvoked.is(event)) return { id: event.data.id, how: "call", time: event.time, agent } as const
  if (!isUse(event)) return undefined
  return { ...useIn(event), agent: event.type === "SkillUsedInAgent" ? event.data.agent : agent }
}

const counted = (before: Counts, how: "load" | "command" | "call", time: string): Counts => {
  const { firstUsedAt: first, lastUsedAt: last } = before
  return {
    ...before,
    [`${how}s`]: before[`${how}s`] + 1,
    firstUsedAt: first && first < time ? first : time,
    lastUsedAt: last && last > time ? last : time,
  }
}

export const useTotals = Effect.gen(function* () {
  const reader = yield* currentReader
  const { heads, rows } = yield* reader.store.read([CATALOG], [{ stream: INDEXES, prefix: TOTALS, exact: true }])
  const stored = Either.getOrElse(
    Either.try((): Totals => JSON.parse(rows[0]?.value ?? "")),
    () => NO_TOTALS,
  )
  const totals = { position: stored.position, skills: { ...stored.skills }, days: { ...stored.days } }
  let allKnown = true
  yield* scanEvents({ types: USE_TYPES, after: stored.position }, (page) =>
    Effect.sync(() => {
      for (const event of page) {
        totals.position = event.position
        allKnown &&= !isUnknown(event)
        const use = useOf(event)
        if (use?.id === undefined) continue
        const day = `${use.time.slice(0, 10)} ${use.agent}`
        totals.skills[use.id] = counted(totals.skills[use.id] ?? unused, use.how, use.time)
        totals.days[day] = (totals.days[day] ?? 0) + 1
      }
    }),
  )
  const head = heads.get(CATALOG)
  // What this build could not read is left for the one that can to count.
  if (head && allKnown && totals.position > stored.position) {
    const put = [{ stream: INDEXES, key: TOTALS, value: JSON.stringify(totals) }]
    yield* saveDerived(reader, head, { clear: [], remove: [], put })
  }
  return totals
})
