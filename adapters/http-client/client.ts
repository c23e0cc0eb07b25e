import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import type { Client, OperationName } from "../../core/app/client.js"
import type { SkillbookError } from "../../core/kernel/errors.js"
import { type AnyOperation, validateInput } from "../../core/kernel/operation.js"
import { request, type ServerAccess } from "./request.js"

export interface HttpOptions extends ServerAccess {
  /** Gives an operation's Schemas, which it may load at their first use. */
  readonly find: (name: OperationName) => Effect.Effect<Pick<AnyOperation<never>, "input" | "output">, SkillbookError>
}

/** Calls a server's operations. Results and errors come back as a local client gives them. */
export const httpClient = ({ find, ...server }: HttpOptions): Client["Type"] => ({
  call: Effect.fnUntraced(function* (name, input) {
    const operation = yield* find(name)
    const valid = yield* validateInput(operation.input, input)
    const json = yield* Effect.orDie(ParseResult.encode(operation.input)(valid))
    return yield* request(server, name, operation.output, json)
  }),
})
