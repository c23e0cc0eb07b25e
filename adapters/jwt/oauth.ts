import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { createRemoteJWKSet, errors, jwtVerify } from "jose"
import { Failed, reasonOf, remedy } from "../../core/kernel/errors.js"
import { rejected, scopesOf } from "./claims.js"

export interface OAuthOptions {
  readonly issuer: string
  /** Required, or a token that the issuer made for any other service would be good here. */
  readonly audience: string
  /** Where the issuer's keys are, if not where its metadata says. */
  readonly jwks?: string | undefined
}

const Metadata = Schema.Struct({ jwks_uri: Schema.URL })

const discoverKeys = async (issuer: string) => {
  const { origin, pathname } = new URL(issuer)
  const path = pathname.replace(/\/$/, "")
  for (const url of [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ]) {
    const response = await fetch(url, { signal: AbortSignal.timeout(10_000) })
    if (response.ok) return Schema.decodeUnknownSync(Metadata)(await response.json()).jwks_uri
    await response.body?.cancel()
  }
  throw new Error("it publishes no metadata")
}

/** jose throws its base class when the keys could not be fetched. */
const isTokensFault = (cause: unknown) =>
  cause instanceof errors.JOSEError &&
  !["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"].includes(cause.code)

/** Checks access tokens against an issuer's published keys, which are cached and fetched again when they change. */
export const oauthVerifier = Effect.fnUntraced(function* ({ issuer, audience, jwks }: OAuthOptions) {
  const unreachable = (cause: unknown) =>
    new Failed({
      code: "network",
      message: `Could not get the keys of the OAuth issuer ${issuer}: ${reasonOf(cause)}.`,
      facts: { issuer },
      remedies: [remedy("name the issuer and its keys", "serve", { oauthIssuer: null, oauthJwks: null })],
    })
  const keys = createRemoteJWKSet(
    yield* Effect.tryPromise({ try: async () => (jwks ? new URL(jwks) : discoverKeys(issuer)), catch: unreachable }),
  )
  return (token: string) =>
    Effect.tryPromise({
      try: () => jwtVerify(token, keys, { issuer, audience, requiredClaims: ["sub", "exp"], clockTolerance: 5 }),
      catch: (cause) => (isTokensFault(cause) ? rejected(cause) : unreachable(cause)),
    }).pipe(
      Effect.map(({ payload }) => ({
        subject: String(payload.sub),
        name: String(payload.email ?? payload.preferred_username ?? payload.sub),
        scopes: scopesOf(payload),
      })),
    )
})
