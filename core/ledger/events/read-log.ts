import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Library } from "../library.js"
import { type EventQuery, PAGE, Store } from "../store/port.js"
import type { Event, EventDefinition } from "./definition.js"

interface Query<Of> extends EventQuery {
  /** Only these events, with their data typed. */
  readonly of?: ReadonlyArray<Of>
}

const readPage = <Of extends EventDefinition>({ of, ...query }: Query<Of>) =>
  Effect.gen(function* () {
    const decode = yield* (yield* Library).decoder
    const stored = yield* (yield* Store).events(of ? { ...query, types: of.map(({ type }) => type) } : query)
    const isWanted = (event: Event): event is Event & Event<Of> => of?.some(({ is }) => is(event)) ?? true
    const events: ReadonlyArray<Event<Of>> = (yield* Either.all(stored.map(decode))).filter(isWanted)
    return { events, next: stored.length < query.limit ? undefined : stored.at(-1)?.position }
  })

/** One page of events. */
export const readEvents = <Of extends EventDefinition = EventDefinition>(query: Query<Of>) =>
  Effect.map(readPage(query), ({ events }) => events)

/** Visits matching events a page at a time, until there are no more or `visit` gives false. */
export const scanEvents = <E, R, Of extends EventDefinition = EventDefinition>(
  query: Omit<Query<Of>, "limit"> & { readonly firstPage?: number },
  visit: (page: ReadonlyArray<Event<Of>>) => Effect.Effect<unknown, E, R>,
) =>
  Effect.gen(function* () {
    let page: Query<Of> = { ...query, limit: Math.min(query.firstPage ?? PAGE, PAGE) }
    while (true) {
      const { events, next } = yield* readPage(page)
      if ((events.length > 0 && (yield* visit(events)) === false) || next === undefined) return
      page = { ...page, [query.newestFirst ? "before" : "after"]: next, limit: Math.min(page.limit * 4, PAGE) }
    }
  })
