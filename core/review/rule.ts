import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Refused, remedy } from "../kernel/errors.js"
import { readCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { selecting } from "../ledger/rows/selection.js"
import { table } from "../ledger/rows/table.js"

/** The rule is the library's and not a server's, so it binds every process that opens the store. */
export const reviewRules = table("review-rule", Schema.Literal(true))
export const REQUIRED = "required"

export const requiresReview = (catalog: Catalog): boolean => catalog.get(reviewRules, REQUIRED) === true

export const isReviewRequired = Effect.map(readCatalog(selecting(reviewRules.row(REQUIRED))), requiresReview)

export const cannotBeProposed = (what: string) =>
  new Refused({
    code: "policy",
    message: `This library requires review, and ${what} cannot be proposed. Nothing was changed.`,
    remedies: [remedy("stop requiring review, where the library is kept", "review off")],
  })
