import * as Effect from "effect/Effect"
import { errors, type JWTPayload } from "jose"
import { unauthenticated } from "../../core/access/token-in-force.js"
import { reasonOf } from "../../core/kernel/errors.js"

/** `scope` is the standard claim; Entra ID and Okta use `scp`, as a string or a list. */
export const scopesOf = ({ scope, scp }: JWTPayload): ReadonlyArray<string> =>
  [scope, scp].flat().flatMap((part) => (typeof part === "string" ? part.split(" ").filter(Boolean) : []))

export const rejected = (cause: unknown) =>
  cause instanceof errors.JWTExpired
    ? unauthenticated("The token has expired.", "expired")
    : unauthenticated(`The token is not valid: ${reasonOf(cause)}.`)

export const claimsOf = (verify: () => Promise<{ readonly payload: JWTPayload }>) =>
  Effect.map(Effect.tryPromise({ try: verify, catch: rejected }), ({ payload }) => payload)
