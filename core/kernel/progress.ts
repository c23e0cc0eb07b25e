import * as Context from "effect/Context"

export interface Step {
  readonly label: string
  readonly done?: number
  readonly total?: number
}

/** Is told how long work is going. */
export class Progress extends Context.Tag("skillbook/Progress")<
  Progress,
  { readonly report: (step: Step) => void }
>() {}

export const noProgress: Progress["Type"] = { report: () => {} }
