import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { newId } from "../kernel/ids.js"
import { operation } from "../kernel/operation.js"
import { change } from "../ledger/change.js"
import { readView } from "../ledger/library.js"
import { selecting } from "../ledger/rows/selection.js"
import { decideRevoke, statusOf } from "./decide.js"
import { TokenCreated } from "./events.js"
import { expiryOf, Lifetime } from "./lifetime.js"
import { Signer } from "./signer.js"
import { ACCESS, Grant, Scope, TokenName, tokens } from "./token.js"

const everyToken = [{ stream: ACCESS, prefix: "" }]

const createToken = operation({
  summary: "Create a token for a person or a program. It is shown this once",
  access: "admin",
  input: Schema.Struct({
    name: TokenName,
    scopes: Schema.optional(Schema.Array(Scope).pipe(Schema.minItems(1), Schema.maxItems(30))),
    expiresIn: Schema.optional(Lifetime),
  }),
  output: Schema.Struct({ ...Grant.fields, token: Schema.String }),
  errors: [],
  run: Effect.fn("createToken")(function* ({ name, scopes = ["read"], expiresIn }) {
    const now = yield* Clock.currentTimeMillis
    const grant = {
      id: yield* newId,
      name,
      scopes: [...new Set(scopes)],
      createdAt: new Date(now).toISOString(),
      expiresAt: expiresIn === undefined ? null : expiryOf(expiresIn, now),
    }
    const { token, publicKey } = yield* (yield* Signer).sign(grant)
    const facts = [TokenCreated.make({ ...grant, publicKey })] as const
    return yield* change(() => Effect.succeed({ facts, result: { ...grant, token } }), {
      stream: ACCESS,
      catalog: selecting(),
    })
  }),
})

const listTokens = operation({
  summary: "List the tokens that were created, oldest first",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Array(Schema.Struct({ ...Grant.fields, status: Schema.Literal("active", "expired", "revoked") })),
  errors: [],
  run: Effect.fn("listTokens")(function* () {
    const rows = (yield* readView({ catalog: selecting(), ranges: everyToken })).rowsOf(ACCESS)
    const now = new Date(yield* Clock.currentTimeMillis).toISOString()
    return Array.from(rows.all(tokens).values(), (token) => {
      const { id, name, scopes, createdAt, expiresAt } = token
      return { id, name, scopes, createdAt, expiresAt, status: statusOf(rows, token, now) } as const
    })
  }),
})

const revokeToken = operation({
  summary: "Revoke the token with an id, or every token of a name, on all servers at once",
  access: "admin",
  input: Schema.Struct({ token: Schema.String.annotations({ description: "A token's id or name" }) }),
  output: Schema.Struct({ revoked: Schema.Array(Schema.Struct({ id: Schema.String, name: Schema.String })) }),
  errors: ["not-found"],
  run: Effect.fn("revokeToken")(({ token }) =>
    change(
      ({ rowsOf }) =>
        Effect.map(decideRevoke(rowsOf(ACCESS), token), (facts) => ({
          facts,
          result: { revoked: facts.map(({ data: { id, name } }) => ({ id, name })) },
        })),
      { stream: ACCESS, catalog: selecting(), ranges: everyToken },
    ),
  ),
})

export const accessOperations = { createToken, listTokens, revokeToken }
