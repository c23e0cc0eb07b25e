import * as Effect from "effect/Effect"
import { offersOf } from "../../../core/conversation/index/offers.js"
import { competingPairs } from "../../../core/conversation/search/competing.js"
import { count } from "../../../core/kernel/text.js"
import { currentCatalog } from "../../../core/ledger/library.js"
import { ok, quoted, warning } from "./finding.js"

const MOST_SHOWN = 20

export const checkCompeting = Effect.gen(function* () {
  const { all } = yield* offersOf(yield* currentCatalog)
  // Skills for particular sites are seldom offered together.
  const pairs = competingPairs(all.filter(({ loadable, card }) => loadable && card.sites.length === 0))
  if (!pairs[0]) return [ok("No two skills have much the same description.")]
  const lines = [
    `${count(pairs.length, "pair of skills competes", "pairs of skills compete")} for the same requests. Make their descriptions differ, or disable one:`,
    ...pairs.slice(0, MOST_SHOWN).map(({ names }) => names.join(" and ")),
    ...(pairs.length > MOST_SHOWN ? [`and ${pairs.length - MOST_SHOWN} more, less alike`] : []),
  ]
  return [warning(lines.join("\n"), `skillbook disable ${quoted(pairs[0].names[1])}`)]
})
