import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import type * as Schema from "effect/Schema"
import { type Access, Caller, may } from "./caller.js"
import { Denied, Misused, type Refused, SkillbookError } from "./errors.js"
import { oversized } from "./input-limits.js"

/** One thing that Skillbook does. Tools, routes, the OpenAPI document and the embedding API derive from these. */
export interface Operation<Input, Output, R, InputJson = Input, OutputJson = Output> {
  readonly summary: string
  readonly access: Access
  readonly input: Schema.Schema<Input, InputJson>
  readonly output: Schema.Schema<Output, OutputJson>
  readonly error: typeof SkillbookError
  readonly run: (input: Input) => Effect.Effect<Output, SkillbookError, R>
}

// biome-ignore lint/suspicious/noExplicitAny: Schemas are invariant, so no other type admits every operation.
export type AnyOperation<R> = Operation<any, any, R, any, any>

export const operation = <Input, InputJson, Output, OutputJson, R>(definition: {
  readonly summary: string
  readonly access: Access
  readonly input: Schema.Schema<Input, InputJson>
  readonly output: Schema.Schema<Output, OutputJson>
  readonly run: (input: NoInfer<Input>) => Effect.Effect<NoInfer<Output>, SkillbookError, R>
}): Operation<Input, Output, R, InputJson, OutputJson> => ({ ...definition, error: SkillbookError })

const misused = (issue: ParseResult.ParseIssue) => {
  const [first] = ParseResult.ArrayFormatter.formatIssueSync(issue)
  const where = first?.path.join(".").slice(0, 200) || "The input"
  return new Misused({ code: "usage", message: `${where}: ${first?.message.slice(0, 300)}` })
}

export const requireAccess = (access: Access) =>
  Effect.flatMap(Caller, (caller) =>
    may(caller, access)
      ? Effect.void
      : new Denied({ code: "forbidden", message: `This needs a token with the "${access}" scope.` }),
  )

const strict = { onExcessProperty: "error" } as const

/** An input from its JSON, if it is within the limits and fits the Schema. */
export const decodeInput = <I, IJ>(schema: Schema.Schema<I, IJ>, json: unknown) =>
  Effect.suspend(
    (): Effect.Effect<I, Misused | Refused<"too-large">> =>
      oversized(schema, json) ?? Effect.mapError(ParseResult.decodeUnknown(schema)(json, strict), misused),
  )

/** An input as it was given, if it is within the limits and fits the Schema. */
export const validateInput = <I, IJ>(schema: Schema.Schema<I, IJ>, input: unknown) =>
  Effect.suspend(
    (): Effect.Effect<I, Misused | Refused<"too-large">> =>
      oversized(schema, input) ?? Effect.mapError(ParseResult.validate(schema)(input, strict), misused),
  )

/** Runs an operation for the current caller, having checked their access and its input. */
export const perform = <I, O, R, IJ, OJ>(op: Operation<I, O, R, IJ, OJ>, input: NoInfer<I>) =>
  requireAccess(op.access).pipe(Effect.zipRight(validateInput(op.input, input)), Effect.flatMap(op.run))

/** The same from JSON to JSON, for hosts on a wire. */
export const performJson = <I, O, R, IJ, OJ>(op: Operation<I, O, R, IJ, OJ>, json: unknown) =>
  requireAccess(op.access).pipe(
    Effect.zipRight(decodeInput(op.input, json)),
    Effect.flatMap(op.run),
    Effect.flatMap((output) => Effect.orDie(ParseResult.encode(op.output)(output))),
  )
