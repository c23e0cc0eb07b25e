import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Operation } from "../../kernel/operation.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { Store } from "../../ledger/store/port.js"

const ChangeId = Schema.Struct({
  changeId: Schema.optional(Schema.String.annotations({ description: "The change that this made, if any, for undo" })),
})

/** Adds to an operation's answer the id of the change that it made to the library, after any that finished earlier work. */
export const withChangeId = <I, O extends object, R, IJ, OJ>(op: Operation<I, O, R, IJ, OJ>) => ({
  ...op,
  output: Schema.extend(op.output, ChangeId),
  run: (input: I) =>
    Effect.flatMap(Store, (store) => {
      const made: Array<string> = []
      const commit: typeof store.commit = (commit) =>
        Effect.tap(store.commit(commit), () => commit.events[0]?.stream === CATALOG && made.push(commit.id))
      return op.run(input).pipe(
        Effect.provideService(Store, { ...store, commit }),
        Effect.map((output): O & typeof ChangeId.Type =>
          made.length > 0 ? { ...output, changeId: made.at(-1) } : output,
        ),
      )
    }),
})
