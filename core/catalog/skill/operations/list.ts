import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../../kernel/operation.js"
import { catalogAt } from "../../../ledger/past/catalog-at.js"
import { Moment } from "../../../ledger/past/moment.js"
import { currentEntries, readEntries } from "../../entries.js"
import { SkillSummary, summarize } from "../summary.js"

export const list = operation({
  summary: "List the skills and commands in the library, now or as it was at a position or time",
  access: "read",
  input: Schema.Struct({ at: Schema.optional(Moment) }),
  output: Schema.Array(SkillSummary),
  errors: ["invalid-position"],
  run: Effect.fn("list")(function* ({ at }) {
    const entries = at === undefined ? currentEntries : Effect.flatMap(catalogAt(at), readEntries)
    return (yield* entries).map(summarize)
  }),
})
