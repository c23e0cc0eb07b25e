import * as Schema from "effect/Schema"
import { table } from "../ledger/rows/table.js"

/** Tokens have a stream of their own, so they are no part of the library that `undo` and `list --at` go back through. */
export const ACCESS = "access"

export const TokenName = Schema.String.pipe(
  Schema.pattern(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+ -]{0,63}(?<! )$/u, {
    message: () => "a token's name is up to 64 letters, digits, spaces and . _ @ + -, starting with a letter or digit",
    // JSON Schema patterns need not know Unicode classes.
    jsonSchema: { minLength: 1, maxLength: 64 },
  }),
)

/** The characters that OAuth allows in a scope. */
export const Scope = Schema.String.pipe(
  Schema.pattern(/^[!#-[\]-~]{1,200}$/, {
    message: () =>
      "a scope is read, write, invoke, admin, or another word without spaces or quotes, such as media:read",
  }),
)

/** What a token says of itself. */
export const Grant = Schema.Struct({
  id: Schema.String,
  /** Who acts with it. Tokens of one name share their threads, so a token can be replaced without losing them. */
  name: Schema.String,
  scopes: Schema.Array(Schema.String),
  createdAt: Schema.String,
  expiresAt: Schema.NullOr(Schema.String),
})
export type Grant = typeof Grant.Type

/** All that the library keeps of a token: enough to recognise it, and nothing with which to make it. */
export const Token = Schema.Struct({ ...Grant.fields, publicKey: Schema.String })
export type Token = typeof Token.Type

export const tokens = table("token", Token)
export const revocations = table("revoked", Schema.Literal(true))
