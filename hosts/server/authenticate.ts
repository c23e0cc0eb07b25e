import * as Effect from "effect/Effect"
import { decodeJwt, jwtVerify } from "jose"
import { LOCAL_ISSUER, localKey } from "../../adapters/filesystem/local-token.js"
import { claimsOf, rejected, scopesOf } from "../../adapters/jwt/claims.js"
import { oauthVerifier } from "../../adapters/jwt/oauth.js"
import { LIBRARY_ISSUER, verifySigned } from "../../adapters/jwt/signer.js"
import { tokenInForce, unauthenticated } from "../../core/access/token-in-force.js"
import type { Identity } from "../../core/kernel/caller.js"
import { Sha256 } from "../../core/kernel/digest.js"
import type { ServerOptions } from "./options.js"

const identity = (who: string, owner: string | undefined, scopes: Identity["scopes"]): Identity => ({
  actor: { who, host: "http" },
  owner,
  scopes,
})

/** Makes the function from an Authorization header to its caller. A token's issuer only chooses which key must fit. */
export const authenticator = Effect.fnUntraced(function* ({ home, user, oauth }: ServerOptions) {
  const verifyOAuth = oauth && (yield* oauthVerifier(oauth))
  /** By id, the hash of the text whose signature was found good. Checking it again would cost more than most requests do. */
  const verified = new Map<string, string>()

  const local = Effect.fnUntraced(function* (token: string) {
    const key = yield* localKey(home)
    const claims = yield* claimsOf(() => jwtVerify(token, key, { algorithms: ["HS256"] }))
    return identity(user, undefined, claims.scope === undefined ? undefined : scopesOf(claims))
  })

  const created = Effect.fnUntraced(function* (token: string, id: string) {
    const { name, scopes, publicKey } = yield* tokenInForce(id)
    const hash = (yield* Sha256).hex(token)
    if (verified.get(id) !== hash) yield* claimsOf(() => verifySigned(token, publicKey))
    verified.set(id, hash)
    return identity(name, `token:${name}`, scopes)
  })

  return Effect.fnUntraced(function* (header: string | undefined) {
    const token = /^bearer +(\S+) *$/i.exec(header ?? "")?.[1]
    if (token === undefined) return yield* unauthenticated("This needs a token.")
    const { iss, jti } = yield* Effect.try({ try: () => decodeJwt(token), catch: rejected })
    if (iss === LOCAL_ISSUER) return yield* local(token)
    if (iss === LIBRARY_ISSUER && typeof jti === "string" && jti !== "") return yield* created(token, jti)
    if (!verifyOAuth) return yield* unauthenticated("The token is from an issuer that this server does not know.")
    const { name, subject, scopes } = yield* verifyOAuth(token)
    return identity(name, `oauth:${subject}`, scopes)
  })
})
