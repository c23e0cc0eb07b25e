import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import type * as Schema from "effect/Schema"
import { type Access, Caller, may } from "./caller.js"
import {
  Denied,
  type DeniedCode,
  type Failed,
  Misused,
  type NotFound,
  type NotFoundCode,
  type Refused,
  type RefusedCode,
  SkillbookError,
} from "./errors.js"
import { oversized } from "./input-limits.js"

/** The codes that an operation declares. Any can also fail, be misused, be given too much, or meet a scope, a policy or review. */
export type ErrorCode = RefusedCode | NotFoundCode | DeniedCode

export type ErrorWith<Code extends ErrorCode> =
  | Failed
  | Misused
  | Denied<"forbidden" | Extract<Code, DeniedCode>>
  | Refused<"too-large" | "policy" | "proposed" | Extract<Code, RefusedCode>>
  | (Extract<Code, NotFoundCode> extends never ? never : NotFound<Extract<Code, NotFoundCode>>)

/** One thing that Skillbook does. Tools, routes, the OpenAPI document and the embedding API derive from these. */
export interface Operation<
  Input,
  Output,
  R,
  InputJson = Input,
  OutputJson = Output,
  Code extends ErrorCode = ErrorCode,
> {
  readonly summary: string
  readonly access: Access
  readonly input: Schema.Schema<Input, InputJson>
  readonly output: Schema.Schema<Output, OutputJson>
  readonly errors: ReadonlyArray<Code>
  /** The Schema of every error, on a wire. */
  readonly error: typeof SkillbookError
  readonly run: (input: Input) => Effect.Effect<Output, ErrorWith<Code>, R>
}

// biome-ignore lint/suspicious/noExplicitAny: Schemas are invariant, so no other type admits every operation.
export type AnyOperation<R> = Operation<any, any, R, any, any>

export const operation = <Input, InputJson, Output, OutputJson, R, Code extends ErrorCode = never>(definition: {
  readonly summary: string
  readonly access: Access
  readonly input: Schema.Schema<Input, InputJson>
  readonly output: Schema.Schema<Output, OutputJson>
  /** `run` does not compile if it can fail with a code that is missing here. */
  readonly errors?: ReadonlyArray<Code>
  readonly run: (input: NoInfer<Input>) => Effect.Effect<NoInfer<Output>, NoInfer<ErrorWith<Code>>, R>
}): Operation<Input, Output, R, InputJson, OutputJson, Code> => ({ errors: [], ...definition, error: SkillbookError })

const misused = (issue: ParseResult.ParseIssue) => {
  const [first] = ParseResult.ArrayFormatter.formatIssueSync(issue)
  const field = first?.path.join(".").slice(0, 200) ?? ""
  const message = `${field || "The input"}: ${first?.message.slice(0, 300)}`
  return new Misused({ code: "usage", message, facts: { field } })
}

export const requireAccess = (access: Access) =>
  Effect.flatMap(Caller, (caller) =>
    may(caller, access)
      ? Effect.void
      : new Denied({
          code: "forbidden",
          message: `This needs a token with the "${access}" scope.`,
          facts: { scopes: [access] },
        }),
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
export const perform = <I, O, R, IJ, OJ, C extends ErrorCode>(op: Operation<I, O, R, IJ, OJ, C>, input: NoInfer<I>) =>
  requireAccess(op.access).pipe(Effect.zipRight(validateInput(op.input, input)), Effect.flatMap(op.run))

/** The same from JSON to JSON, for hosts on a wire. */
export const performJson = <I, O, R, IJ, OJ, C extends ErrorCode>(op: Operation<I, O, R, IJ, OJ, C>, json: unknown) =>
  requireAccess(op.access).pipe(
    Effect.zipRight(decodeInput(op.input, json)),
    Effect.flatMap(op.run),
    Effect.flatMap((output) => Effect.orDie(ParseResult.encode(op.output)(output))),
  )
