import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { selecting } from "../../ledger/rows/selection.js"
import { decideFork, decideReset } from "./decide.js"
import { changeThread, threadAt } from "./in-thread.js"
import { streamOf, ThreadId } from "./stream.js"
import { loadedIn, loadedNames } from "./tables.js"

export const threadFork = operation({
  summary: "Start a thread that inherits what another has loaded.",
  access: "read",
  input: Schema.Struct({ thread: ThreadId, to: ThreadId }),
  output: Schema.Struct({ thread: Schema.String, from: Schema.String, loaded: Schema.Array(Schema.String) }),
  errors: ["name-taken", "not-found"],
  run: Effect.fn("threadFork")(function* ({ thread: from, to }) {
    const [source, stream] = yield* Effect.all([streamOf(from), streamOf(to)])
    return yield* change(
      (view) => {
        const parent = threadAt(view, source, from)
        const result = { thread: to, from, loaded: loadedNames(parent.rows) }
        return Effect.map(decideFork(parent, threadAt(view, stream, to)), (facts) => ({ facts, result }))
      },
      { stream, catalog: selecting(), ranges: [loadedIn(source)] },
    )
  }),
})

export const threadReset = operation({
  summary: "Let a thread load its skills again, as after its context was compacted.",
  access: "read",
  input: Schema.Struct({ thread: ThreadId }),
  output: Schema.Struct({ thread: Schema.String, forgotten: Schema.Array(Schema.String) }),
  errors: ["not-found"],
  run: Effect.fn("threadReset")(({ thread: id }) =>
    changeThread(
      id,
      (thread) =>
        Effect.map(decideReset(thread), (facts) => ({
          facts,
          result: { thread: id, forgotten: loadedNames(thread.rows) },
        })),
      selecting(),
    ),
  ),
})
