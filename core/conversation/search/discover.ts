import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { parsePageUrl } from "../../catalog/site/matcher.js"
import { upTo } from "../../kernel/input-limits.js"
import { operation } from "../../kernel/operation.js"
import { currentCatalog } from "../../ledger/library.js"
import { appliesAt, type Offer, offersOf, PageUrl } from "../index/offers.js"

const Found = Schema.Array(
  Schema.Struct({ name: Schema.String, description: Schema.String, command: Schema.NullOr(Schema.String) }),
)

const foundOf = ({ name, card, skill }: Offer) => ({ name, description: card.description, command: skill.command })

export const search = operation({
  summary: "Find skills by plain words, best first.",
  access: "read",
  input: Schema.Struct({
    query: upTo(1_000_000, Schema.String),
    url: Schema.optional(PageUrl.annotations({ description: "Leaves out the skills of other sites" })),
    limit: Schema.optional(Schema.NonNegativeInt.annotations({ description: "10 unless given; 0 is all" })),
    all: Schema.optional(Schema.Boolean.annotations({ description: "Also commands and disabled skills" })),
  }),
  output: Found,
  run: Effect.fn("search")(function* ({ query, url, limit = 10, all = false }) {
    const offers = yield* offersOf(yield* currentCatalog)
    const applies = url ? appliesAt(offers, yield* parsePageUrl(url)) : () => true
    const { searchOffers } = yield* Effect.promise(() => import("./search-offers.js"))
    return searchOffers(offers)(query, limit || Infinity, (offer) => (all || offer.loadable) && applies(offer)).map(
      foundOf,
    )
  }),
})

export const suggest = operation({
  summary: "Give the skills to suggest on arriving at a page.",
  access: "read",
  input: Schema.Struct({ url: PageUrl }),
  output: Found,
  run: Effect.fn("suggest")(function* ({ url }) {
    const scoped = (yield* offersOf(yield* currentCatalog)).scopedTo(yield* parsePageUrl(url))
    return scoped.filter(({ card }) => card.autoSuggest).map(foundOf)
  }),
})
