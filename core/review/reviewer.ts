import * as Effect from "effect/Effect"
import { TokenCreated } from "../access/events.js"
import { ACCESS } from "../access/token.js"
import { Caller } from "../kernel/caller.js"
import type { Event } from "../ledger/events/definition.js"
import { scanEvents } from "../ledger/events/read-log.js"
import type { Proposal } from "./proposal.js"

/** Who made a token of this name, who made one for them, and so on. */
const makersOf = Effect.fnUntraced(function* (name: string) {
  const made: Array<Event<typeof TokenCreated>> = []
  yield* scanEvents({ stream: ACCESS, of: [TokenCreated] }, (page) => Effect.sync(() => made.push(...page)))
  const makers = new Set<string>()
  // A token is made after its maker's, so one pass from the newest finds them all.
  for (const { data, actor } of made.reverse()) if (data.name === name || makers.has(data.name)) makers.add(actor.who)
  return makers
})

/** Gives the test of whether the caller counts as a proposal's proposer: `self`, or holding a token that they made. */
export const relationToProposer = Effect.gen(function* () {
  const { actor, owner } = yield* Caller
  const makers = owner === undefined ? undefined : yield* makersOf(actor.who)
  return ({ proposed }: Proposal) => {
    if (proposed.actor.who === actor.who || (owner !== undefined && proposed.data.owner === owner)) return "self"
    return makers?.has(proposed.actor.who) ? "token" : undefined
  }
})
