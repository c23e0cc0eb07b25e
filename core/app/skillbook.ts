import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { SkillbookError } from "../kernel/errors.js"
import type { AnyOperation } from "../kernel/operation.js"
import { findIn, type InputOf, isIn, localClient, type OperationName } from "./client.js"
import { type Operations, operations } from "./operations.js"
import type { Services } from "./services.js"

/** An input whose fields are all optional may be left out. */
export type Arguments<Op extends Pick<AnyOperation<Services>, "input">> =
  Record<string, never> extends Op["input"]["Type"] ? [input?: Op["input"]["Type"]] : [input: Op["input"]["Type"]]

export type OperationSet = Readonly<Record<string, AnyOperation<Services>>>

export type Methods<Set extends OperationSet = Operations> = {
  readonly [Name in keyof Set]: (
    ...input: Arguments<Set[Name]>
  ) => Effect.Effect<Set[Name]["output"]["Type"], SkillbookError>
}

/** Makes one method of each operation. The caller's type says what they take and give, which `Object.entries` forgets. */
export const methodsOf = <Result>(
  set: OperationSet,
  call: (name: OperationName, input: InputOf<OperationName>) => unknown,
): Result =>
  Object.fromEntries(
    Object.keys(set)
      .filter((name) => isIn(set, name))
      .map((name) => [name, (input?: InputOf<OperationName>) => call(name, input ?? {})]),
  ) as Result

/** A local client for these operations. */
export const clientOf = (set: OperationSet) => localClient<Services>(findIn(set))

/** Methods that keep to the present services, even when they are called where another library's are provided. */
export const serviceOf = <Set extends OperationSet>(set: Set) =>
  Effect.map(Effect.all([Effect.context<Services>(), clientOf(set)]), ([services, client]) =>
    methodsOf<Methods<Set>>(set, (name, input) => Effect.provide(client.call(name, input), services)),
  )

/** The library as an Effect service, with one method for each operation. */
export class Skillbook extends Context.Tag("skillbook/Skillbook")<Skillbook, Methods>() {
  static readonly layer: Layer.Layer<Skillbook, never, Services> = Layer.effect(Skillbook, serviceOf(operations))
}
