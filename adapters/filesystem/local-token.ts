import { randomBytes } from "node:crypto"
import { existsSync, mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { SignJWT } from "jose"
import { Failed, reasonOf, remedy } from "../../core/kernel/errors.js"
import { writeAtomically } from "./write-atomically.js"

export const LOCAL_ISSUER = "skillbook-local"
const KEY_LENGTH = 32

const keyPath = (home: string) => join(home, "token.key")

/** False until a server has run on this home, or a token was asked for. */
export const hasLocalKey = (home: string) => existsSync(keyPath(home))

const withKeyFile = <A>(home: string, work: (path: string) => A) => {
  const path = keyPath(home)
  return Effect.try({
    try: () => work(path),
    catch: (cause) =>
      new Failed({
        code: "file",
        message: `Could not use ${path}: ${reasonOf(cause)}. Check its permissions.`,
        facts: { path },
        remedies: [remedy("replace it", "token", { rotate: true })],
      }),
  })
}

const writeKey = (home: string, { exclusive }: { exclusive: boolean }) => {
  mkdirSync(home, { recursive: true, mode: 0o700 })
  writeAtomically(keyPath(home), randomBytes(KEY_LENGTH), { mode: 0o600, forceMode: true, exclusive })
}

/** The secret behind the local token, made on first use. Whoever can read it can open the library without a server. */
export const localKey = (home: string) =>
  withKeyFile(home, (path) => {
    try {
      // If another process wrote a key first, that one is used.
      if (!existsSync(path)) writeKey(home, { exclusive: true })
    } catch (cause) {
      if (!existsSync(path)) throw cause
    }
    const key = readFileSync(path)
    if (key.length !== KEY_LENGTH) throw new Error("it is not a key")
    return key
  })

/** Every local token made so far stops working, on running servers too. */
export const rotateLocalKey = (home: string) => withKeyFile(home, () => writeKey(home, { exclusive: false }))

export interface Narrowing {
  readonly scopes?: ReadonlyArray<string> | undefined
  readonly expiresAt?: string | undefined
}

/** The token of the library's own user. Unless narrowed it may do everything, and is the same each time. */
export const localToken = (home: string, { scopes, expiresAt }: Narrowing = {}): Effect.Effect<string, Failed> =>
  Effect.flatMap(localKey(home), (key) => {
    const jwt = new SignJWT({ iss: LOCAL_ISSUER, scope: scopes?.join(" ") }).setProtectedHeader({
      alg: "HS256",
      typ: "JWT",
    })
    if (expiresAt !== undefined) jwt.setExpirationTime(new Date(expiresAt))
    return Effect.promise(() => jwt.sign(key))
  })
