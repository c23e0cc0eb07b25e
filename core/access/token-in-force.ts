import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Denied, remedy } from "../kernel/errors.js"
import { readView } from "../ledger/library.js"
import { selecting } from "../ledger/rows/selection.js"
import { statusOf } from "./decide.js"
import { ACCESS, revocations, tokens } from "./token.js"

export const unauthenticated = (cause: string, status: "expired" | "revoked" | "invalid" = "invalid") =>
  new Denied({
    code: "unauthenticated",
    message: `${cause} Send "Authorization: Bearer TOKEN".`,
    facts: { token: status },
    remedies: [remedy("see your own token", "token"), remedy("make one", "createToken", { name: null })],
  })

/** The token with this id, if it is in force. It is read afresh, so a revocation holds from the next request on. */
export const tokenInForce = Effect.fnUntraced(function* (id: string) {
  const ranges = [tokens, revocations].map((table) => ({ stream: ACCESS, prefix: table.key(id) }))
  const rows = (yield* readView({ catalog: selecting(), ranges })).rowsOf(ACCESS)
  const token = rows.get(tokens, id)
  if (!token) return yield* unauthenticated("The token is not one of this library's.")
  const status = statusOf(rows, token, new Date(yield* Clock.currentTimeMillis).toISOString())
  if (status === "active") return token
  return yield* unauthenticated(status === "revoked" ? "The token was revoked." : "The token has expired.", status)
})
