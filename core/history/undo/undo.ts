import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../kernel/operation.js"
import { Moment } from "../../ledger/past/moment.js"

export const UndoRequest = Schema.Struct({
  position: Schema.optional(Moment.annotations({ description: "Of any event of the change" })),
})

export const undo = operation({
  summary: "Take back the last change to the library, or the one at a position, by adding its opposite",
  access: "write",
  input: UndoRequest,
  output: Schema.Struct({
    /** Where the undone change starts. */
    position: Schema.Number,
    change: Schema.String,
    undone: Schema.Array(Schema.String),
    /** Where the change before it starts, to go further back. */
    earlier: Schema.optional(Schema.Number),
  }),
  run: (request) =>
    Effect.flatMap(
      Effect.promise(() => import("./take-back.js")),
      ({ takeBack }) => takeBack(request),
    ),
})
