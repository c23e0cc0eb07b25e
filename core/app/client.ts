import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { PolicyFiles } from "../inspect/policy/policy-files.js"
import type { Caller } from "../kernel/caller.js"
import { Failed, type SkillbookError } from "../kernel/errors.js"
import { type AnyOperation, perform } from "../kernel/operation.js"
import type { Library } from "../ledger/library.js"
import type { folderOperations } from "./folder-operations.js"
import { withoutRevoked } from "./policy/without-revoked.js"
import type { servedOperations } from "./served-operations.js"

export type AllOperations = typeof servedOperations & typeof folderOperations
export type OperationName = keyof AllOperations
export type InputOf<Name extends OperationName> = AllOperations[Name]["input"]["Type"]
export type OutputOf<Name extends OperationName> = AllOperations[Name]["output"]["Type"]

export type Call = <Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
) => Effect.Effect<OutputOf<Name>, SkillbookError>

/** How a host reaches a library, whether that is in this process or behind a server. */
export class Client extends Context.Tag("skillbook/Client")<Client, { readonly call: Call }>() {}

export const call = <Name extends OperationName>(name: Name, input: InputOf<Name>) =>
  Effect.flatMap(Client, (client) => client.call(name, input))

/** The operations that one host offers. */
export type OperationSet<R> = { readonly [Name in OperationName]?: AnyOperation<R> }

export const isIn = <Set extends object>(set: Set, name: string): name is OperationName & keyof Set =>
  Object.hasOwn(set, name)

export const findIn =
  <R>(set: OperationSet<R>) =>
  (name: OperationName): Effect.Effect<AnyOperation<R>, Failed> => {
    const operation = set[name]
    if (operation) return Effect.succeed(operation)
    return new Failed({ code: "unsupported", message: `"${name}" is not available here.`, facts: { operation: name } })
  }

/**
 * Runs operations in this process. `find` may load each at its first use.
 * A service that the caller provides, such as its own `Caller`, takes the place of the client's.
 */
export const localClient = <R>(find: (name: OperationName) => Effect.Effect<AnyOperation<R>, SkillbookError>) =>
  Effect.map(Effect.context<R | Caller | PolicyFiles | Library>(), (services): Client["Type"] => ({
    call: (name, input) =>
      Effect.mapInputContext(
        Effect.flatMap(find(name), (operation) => withoutRevoked(operation.access, perform(operation, input))),
        (own: Context.Context<never>) => Context.merge(services, own),
      ),
  }))
