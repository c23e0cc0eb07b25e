import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { FileDiff } from "../../catalog/file-diff.js"
import { operation } from "../../kernel/operation.js"
import { Moment } from "../../ledger/past/moment.js"

export const DiffRequest = Schema.Struct({
  name: Schema.optional(Schema.String),
  from: Schema.optional(Moment),
  to: Schema.optional(Moment),
  change: Schema.optional(Moment.annotations({ description: "The position of a change, instead of a name" })),
})

export const diff = operation({
  summary: "Compare two versions of a skill, or show what one change did, file by file",
  access: "read",
  input: DiffRequest,
  output: Schema.Struct({
    files: Schema.Array(Schema.Struct({ skill: Schema.String, ...FileDiff.fields })),
    /** How many more skills the change touched. */
    omitted: Schema.Number,
  }),
  run: (request) =>
    Effect.flatMap(
      Effect.promise(() => import("./compare-versions.js")),
      ({ compareVersions }) => compareVersions(request),
    ),
})
