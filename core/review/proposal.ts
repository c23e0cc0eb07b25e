// Reads proposals back from their events.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readBlob } from "../catalog/content.js"
import { lacksContent, neededBy } from "../history/purge/purged.js"
import { brokenRule, rowsForRules } from "../history/undo/decide.js"
import { NotFound, remedy } from "../kernel/errors.js"
import { textOf } from "../kernel/text.js"
import { describe, type Event, type EventDefinition, type Fact } from "../ledger/events/definition.js"
import { idOf } from "../ledger/events/event-index.js"
import { findEvents } from "../ledger/events/find-events.js"
import { newerData } from "../ledger/events/format.js"
import { schemaVersion, upcast } from "../ledger/events/upcast.js"
import { Library, readCatalog } from "../ledger/library.js"
import { selecting } from "../ledger/rows/selection.js"
import { ChangeProposed, ProposalApproved, ProposalRejected } from "./events.js"

/** A proposal's id is the start of its digest. */
export const ID_LENGTH = 12

export interface Proposal {
  readonly proposed: Event<typeof ChangeProposed>
  readonly closed?: Event<typeof ProposalApproved | typeof ProposalRejected> | undefined
}

const Stored = Schema.parseJson(
  Schema.Struct({
    /** Makes two proposals of one change differ. */
    salt: Schema.String,
    facts: Schema.NonEmptyArray(Schema.Struct({ type: Schema.String, schema: Schema.Number, data: Schema.Unknown })),
  }),
)

export const factsText = (salt: string, facts: Arr.NonEmptyReadonlyArray<Fact>): string =>
  Schema.encodeSync(Stored)({
    salt,
    facts: Arr.map(facts, ({ type, definition, data }) => ({ type, schema: schemaVersion(definition.data), data })),
  })

export const readFacts = Effect.fnUntraced(function* ({ proposed: { data } }: Proposal) {
  const { events } = yield* (yield* Library).domains.definitions
  const { facts } = Schema.decodeSync(Stored)(textOf(yield* readBlob(data.digest, `proposal ${data.id}`)))
  return yield* Effect.forEach(facts, ({ type, schema, data }) => {
    const known = events.get(type)
    if (!known || schema > schemaVersion(known.data)) return newerData(`a proposed event of the type ${type}`)
    if (schema < schemaVersion(known.data)) upcast(known.data, data)
    return Schema.is(known.data)(data) ? Effect.succeed(known.make(data)) : newerData(`a proposed ${type}`)
  })
})

/** The ids of the rows that a fact writes. A skill's row, its switch and its trust share one. */
export const idsWritten = ({ definition, data }: Fact): ReadonlyArray<string> =>
  definition.project(data).flatMap((write) => (write.op === "clear" ? [] : [idOf(write.key)]))

const ofKind = <Of extends EventDefinition>(events: ReadonlyArray<Event>, kind: Of) =>
  events.filter((event): event is Event & Event<Of> => kind.is(event))

/** Oldest first. */
export const readProposals = (ids: ReadonlyArray<string>) =>
  Effect.map(findEvents(ids), (events): ReadonlyArray<Proposal> => {
    const wanted = new Set(ids)
    const closings = new Map(
      [...ofKind(events, ProposalApproved), ...ofKind(events, ProposalRejected)].map((event) => [event.data.id, event]),
    )
    return ofKind(events, ChangeProposed)
      .filter(({ data }) => wanted.has(data.id))
      .map((proposed) => ({ proposed, closed: closings.get(proposed.data.id) }))
  })

/** By its id or its whole digest. */
export const findProposal = Effect.fnUntraced(function* (typed: string) {
  const hex = typed.trim().replace(/^sha256:/, "")
  const [found] = yield* readProposals([hex.slice(0, ID_LENGTH)])
  if (found?.proposed.data.digest.startsWith(`sha256:${hex}`)) return found
  return yield* new NotFound({
    code: "not-found",
    message: `There is no proposal "${typed}".`,
    facts: { id: typed },
    remedies: [remedy("see those that wait", "reviewList")],
  })
})

/** Why an open proposal no longer fits the library. With no reason, it still does. */
export const whyStale = Effect.fnUntraced(function* ({ proposed }: Proposal, facts: ReadonlyArray<Fact>) {
  const concerned = facts.flatMap(({ definition, data }) => definition.concerns?.(data) ?? [])
  const subjects = new Set([...facts.flatMap(idsWritten), ...concerned, ...proposed.data.names])
  const later = (yield* findEvents([...subjects])).filter(
    (event) => event.version > proposed.version && idsWritten(event).some((id) => subjects.has(id)),
  )
  if (later.length > 0) return later.map((event) => `${event.actor.who} ${describe(event).summary}`)
  const broken = brokenRule(yield* readCatalog(selecting(...rowsForRules(facts))), facts)
  if (broken) return [broken.reason]
  const needed = facts.flatMap(({ definition, data }) => neededBy(definition.data, data))
  return (yield* lacksContent(needed)) ? ["its content has been purged"] : []
})
