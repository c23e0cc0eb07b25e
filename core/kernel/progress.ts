import * as Context from "effect/Context"
import * as Schema from "effect/Schema"

export const Step = Schema.Struct({
  label: Schema.String,
  done: Schema.optional(Schema.Number),
  total: Schema.optional(Schema.Number),
  /** For work that has nothing worth counting. */
  percent: Schema.optional(Schema.Number),
})
export type Step = typeof Step.Type

/** Is told how long work is going. */
export class Progress extends Context.Tag("skillbook/Progress")<
  Progress,
  { readonly report: (step: Step) => void }
>() {}

export const noProgress: Progress["Type"] = { report: () => {} }
