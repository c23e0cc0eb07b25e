import * as Effect from "effect/Effect"
import type { Fact } from "../ledger/events/definition.js"
import type { Checking } from "../ledger/gate.js"
import { cannotBeProposed, isReviewRequired } from "./rule.js"

/** Whatever writes a row needs review, unless its definition says otherwise. So a new event is held by default. */
export const needsReview = ({ definition, data }: Fact): boolean =>
  definition.project(data).length > 0 && definition.skipsReview?.(data) !== true

/** Adds review to a gate. That gate's check comes first, for a proposal and again for its approval. */
export const withReview = ({ check }: Checking): Checking => ({
  check: Effect.fnUntraced(function* (change) {
    if (change.writes && (yield* isReviewRequired)) return yield* cannotBeProposed("a backup's history")
    yield* check(change)
  }),
  hold: Effect.fnUntraced(function* (change) {
    if (!change.facts.some(needsReview) || !(yield* isReviewRequired)) return undefined
    const { propose } = yield* Effect.promise(() => import("./propose.js"))
    return yield* propose(change)
  }),
})
