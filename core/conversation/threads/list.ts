import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Caller } from "../../kernel/caller.js"
import { operation } from "../../kernel/operation.js"
import { describe } from "../../ledger/events/definition.js"
import { readEvents } from "../../ledger/events/read-log.js"
import { Library } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { type Head, PAGE, Store } from "../../ledger/store/port.js"
import { USES } from "../use/usage.js"
import { threadPrefix } from "./stream.js"
import { loadedIn, loadedNames } from "./tables.js"

/** Holds no more than a page beside those that it keeps. */
const latestHeads = Effect.fnUntraced(function* (prefix: string, limit: number) {
  const store = yield* Store
  const kept: Array<Head> = []
  let page: ReadonlyArray<Head> = []
  do {
    page = yield* store.heads({ prefix, after: page.at(-1)?.stream, limit: PAGE })
    kept.push(...page)
    kept.sort((a, b) => b.position - a.position).splice(limit)
  } while (page.length === PAGE)
  return kept
})

export const threadList = operation({
  summary: "List the caller's threads, the most recently active first.",
  access: "read",
  input: Schema.Struct({
    limit: Schema.optional(Schema.NonNegativeInt.annotations({ description: "100 unless given; 0 is all" })),
  }),
  output: Schema.Array(
    Schema.Struct({
      id: Schema.String,
      events: Schema.Number,
      loaded: Schema.Array(Schema.String),
      used: Schema.Array(Schema.String).annotations({ description: "Also before a reset, or from an agent's folder" }),
      updatedAt: Schema.String,
    }),
  ),
  errors: [],
  run: Effect.fn("threadList")(function* ({ limit = 100 }) {
    const library = yield* Library
    const prefix = threadPrefix((yield* Caller).owner)
    return yield* Effect.forEach(
      yield* latestHeads(prefix, limit || Infinity),
      Effect.fnUntraced(function* ({ stream, version }) {
        const view = yield* library.view({ catalog: selecting(), ranges: [loadedIn(stream)] })
        const [last] = yield* readEvents({ stream, newestFirst: true, limit: 1 })
        const id = decodeURIComponent(stream.slice(prefix.length))
        const loaded = loadedNames(view.rowsOf(stream))
        const uses = yield* readEvents({ stream, of: USES, newestFirst: true, limit: PAGE })
        const used = [...new Set([...loaded, ...uses.flatMap((event) => describe(event).names)])]
        return { id, events: version, loaded, used, updatedAt: last?.time ?? "" }
      }),
    )
  }),
})
