import * as Effect from "effect/Effect"
import { Caller, may } from "../kernel/caller.js"
import { blobOf, Sha256 } from "../kernel/digest.js"
import { Denied, Refused, remedy } from "../kernel/errors.js"
import { requireAccess } from "../kernel/operation.js"
import { textOrPurged } from "../kernel/text.js"
import { change, commitChange } from "../ledger/change.js"
import { describe, type Fact } from "../ledger/events/definition.js"
import { scanEvents } from "../ledger/events/read-log.js"
import { readCatalog, readContent } from "../ledger/library.js"
import { CATALOG } from "../ledger/rows/rows.js"
import { selecting } from "../ledger/rows/selection.js"
import { effectsOf } from "./effects.js"
import { ChangeProposed, openProposals, ProposalApproved, ProposalRejected, ReviewRuleSet } from "./events.js"
import { findProposal, type Proposal, readFacts, readProposals, whyStale } from "./proposal.js"
import { relationToProposer } from "./reviewer.js"
import { REQUIRED, requiresReview, reviewRules } from "./rule.js"

/** To read or settle a change takes the rights that undoing it would: `admin`, for trust or a prompt server. */
const accessFor = (facts: ReadonlyArray<Fact>) =>
  facts.some(({ definition }) => definition.undoAccess === "admin") ? "admin" : "write"

const stepOf = (fact: Fact) => ({ type: fact.type, data: fact.data, ...describe(fact) })

const entryOf = Effect.fnUntraced(function* (proposal: Proposal, isOwn: boolean) {
  const { proposed, closed } = proposal
  const { id, digest, summary, names } = proposed.data
  const facts = yield* readFacts(proposal)
  const about = { summary, names, first: stepOf(facts[0]), events: facts.length }
  const entry = { id, digest, ...about, proposer: proposed.actor.who, proposedAt: proposed.time }
  if (closed) {
    const blob = ProposalRejected.is(closed) ? closed.data.reason : undefined
    return {
      ...entry,
      state: ProposalApproved.is(closed) ? "approved" : "rejected",
      reviewer: closed.actor.who,
      reviewedAt: closed.time,
      reason: blob && textOrPurged((yield* readContent([blob])).get(blob)),
      stale: [],
      mayApprove: false,
    } as const
  }
  const stale = yield* whyStale(proposal, facts)
  const mayApprove = stale.length === 0 && !isOwn && may(yield* Caller, accessFor(facts))
  return { ...entry, state: stale.length > 0 ? "stale" : "open", stale, mayApprove } as const
})

export const listProposals = Effect.fn("reviewList")(function* (all: boolean) {
  const catalog = yield* readCatalog(selecting(openProposals.all, reviewRules.row(REQUIRED)))
  const ids = [...catalog.all(openProposals).keys()]
  if (all) {
    yield* scanEvents({ stream: CATALOG, of: [ChangeProposed] }, (page) =>
      Effect.sync(() => ids.push(...page.map(({ data }) => data.id))),
    )
  }
  const relation = yield* relationToProposer
  const proposals = yield* Effect.forEach(ids.length > 0 ? yield* readProposals(ids) : [], (proposal) =>
    entryOf(proposal, relation(proposal) !== undefined),
  )
  return { required: requiresReview(catalog), proposals }
})

export const showProposal = Effect.fn("reviewShow")(function* (id: string) {
  const proposal = yield* findProposal(id)
  const facts = yield* readFacts(proposal)
  yield* requireAccess(accessFor(facts))
  const entry = yield* entryOf(proposal, (yield* relationToProposer)(proposal) !== undefined)
  return { ...entry, steps: facts.map(stepOf), ...(yield* effectsOf(facts)) }
})

const findOpen = Effect.fnUntraced(function* (typed: string) {
  const proposal = yield* findProposal(typed)
  const { proposed, closed } = proposal
  if (!closed) return proposal
  const [{ id }, state] = [proposed.data, ProposalApproved.is(closed) ? "approved" : "rejected"]
  return yield* new Refused({
    code: "changed-meanwhile",
    message: `Proposal ${id} was already ${state} by ${closed.actor.who}. Nothing was changed.`,
    facts: { id, state, reviewer: closed.actor.who },
  })
})

/** The commit checks the catalog's version, so whatever these deciders read of it still holds. */
const byVersion = { catalog: selecting() }

export const approve = Effect.fn("reviewApprove")(function* (typed: string, reviewed: string | undefined) {
  const relationTo = yield* relationToProposer
  const { result, change: changeId } = yield* commitChange(
    Effect.fnUntraced(function* () {
      const proposal = yield* findOpen(typed)
      const [{ id, digest, names }, proposer] = [proposal.proposed.data, proposal.proposed.actor.who]
      const relation = relationTo(proposal)
      if (relation) {
        const cause = relation === "self" ? "You proposed this" : `Your token comes from ${proposer}, who proposed this`
        const message = `${cause}, so someone else has to approve it.`
        return yield* new Denied({ code: "own-proposal", message, facts: { id, proposer, relation } })
      }
      if (reviewed !== undefined && reviewed !== digest) {
        const message = `Proposal ${id} is ${digest}, not the digest that you gave. Nothing was changed.`
        const remedies = [remedy("look at it again", "reviewShow", { id })]
        return yield* new Refused({ code: "digest-mismatch", message, facts: { id, digest }, remedies })
      }
      const facts = yield* readFacts(proposal)
      yield* requireAccess(accessFor(facts))
      const stale = yield* whyStale(proposal, facts)
      if (stale.length > 0) {
        return yield* new Refused({
          code: "stale",
          message: `Proposal ${id} is stale: the library has changed under it.\nIt has to be proposed again. Nothing was changed.`,
          details: stale.map((subject) => ({ subject, note: "" })),
          facts: { id },
          remedies: [remedy("close it", "reviewReject", { id })],
        })
      }
      return {
        facts: [...facts, ProposalApproved.make({ id, digest, names, proposer })],
        result: { id, digest, proposer, steps: facts.map(stepOf) },
      }
    }),
    byVersion,
  )
  return { ...result, changeId }
})

export const reject = Effect.fn("reviewReject")(function* (typed: string, text: string | undefined) {
  const reason = text?.trim() ? blobOf(yield* Sha256, text.trim()) : undefined
  return yield* change(
    () =>
      Effect.map(findOpen(typed), ({ proposed: { data, actor } }) => ({
        facts: [ProposalRejected.make({ id: data.id, names: data.names, reason: reason?.digest })],
        blobs: reason ? [reason] : [],
        result: { id: data.id, proposer: actor.who },
      })),
    byVersion,
  )
})

/** No operation offers this, so no token reaches it: it is for whoever opens the store. */
export const setReviewRule = (required: boolean) =>
  change(
    ({ catalog }) => {
      const changed = requiresReview(catalog) !== required
      return Effect.succeed({ facts: changed ? [ReviewRuleSet.make({ required })] : [], result: { required, changed } })
    },
    { catalog: selecting(reviewRules.row(REQUIRED)) },
  )
