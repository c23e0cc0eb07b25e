import * as Schema from "effect/Schema"
import { remedy } from "../kernel/errors.js"
import { defineEvent } from "../ledger/events/definition.js"
import { revocations, Token, tokens } from "./token.js"

export const TokenCreated = defineEvent(
  "TokenCreated",
  Token,
)({
  scope: "machine",
  undoAccess: "admin",
  project: (token) => [tokens.put(token.id, token)],
  opposite: ({ id }) => ({
    final: "a token is taken back by revoking it",
    remedies: [remedy("revoke it", "revokeToken", { token: id })],
  }),
  describe: ({ name, scopes }) => ({ summary: `created a token for ${name} (${scopes.join(", ")})`, names: [] }),
})

export const TokenRevoked = defineEvent(
  "TokenRevoked",
  Schema.Struct({ id: Schema.String, name: Schema.String }),
)({
  scope: "machine",
  undoAccess: "admin",
  project: ({ id }) => [revocations.put(id, true)],
  opposite: ({ name }) => ({
    final: "a revoked token stays revoked",
    remedies: [remedy("make another", "createToken", { name })],
  }),
  describe: ({ id, name }) => ({ summary: `revoked the token ${id} of ${name}`, names: [] }),
})
