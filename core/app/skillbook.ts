import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Failed, type SkillbookError } from "../kernel/errors.js"
import { type AnyOperation, perform } from "../kernel/operation.js"
import { localClient } from "./client.js"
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
  method: (op: AnyOperation<Services>) => (input?: unknown) => unknown,
): Result => Object.fromEntries(Object.entries(set).map(([name, op]) => [name, method(op)])) as Result

/** Methods that carry the present services with them. */
export const serviceOf = <Set extends OperationSet>(set: Set) =>
  Effect.map(Effect.context<Services>(), (services) =>
    methodsOf<Methods<Set>>(set, (op) => (input) => Effect.provide(perform(op, input ?? {}), services)),
  )

/** A local client for these operations. */
export const clientOf = (set: OperationSet) =>
  localClient((name) => {
    const found = set[name]
    return found
      ? Effect.succeed(found)
      : new Failed({ code: "unsupported", message: `This host has no operation "${name}".` })
  })

/** The library as an Effect service, with one method for each operation. */
export class Skillbook extends Context.Tag("skillbook/Skillbook")<Skillbook, Methods>() {
  static readonly layer: Layer.Layer<Skillbook, never, Services> = Layer.effect(Skillbook, serviceOf(operations))
}
