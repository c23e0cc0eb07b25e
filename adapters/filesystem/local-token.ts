import { randomBytes, randomUUID } from "node:crypto"
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { SignJWT } from "jose"
import { Failed, reasonOf } from "../../core/kernel/errors.js"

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
        message: `Could not use ${path}: ${reasonOf(cause)}. Check its permissions, or replace it with "skillbook token --rotate".`,
      }),
  })
}

/** The key is written beside its place first, so that no process ever reads half of one. */
const placeNewKey = (home: string, place: (draft: string) => void) => {
  mkdirSync(home, { recursive: true, mode: 0o700 })
  const draft = join(home, `token.key.${randomUUID()}`)
  try {
    writeFileSync(draft, randomBytes(KEY_LENGTH), { mode: 0o600, flush: true })
    place(draft)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** The secret behind the local token, made on first use. Whoever can read it can open the library without a server. */
export const localKey = (home: string) =>
  withKeyFile(home, (path) => {
    try {
      // Unlike a rename, a link fails if another process came first, and then that one's key stands.
      if (!existsSync(path)) placeNewKey(home, (draft) => linkSync(draft, path))
    } catch (cause) {
      if (!existsSync(path)) throw cause
    }
    const key = readFileSync(path)
    if (key.length !== KEY_LENGTH) throw new Error("it is not a key")
    return key
  })

/** Every local token made so far stops working, on running servers too. */
export const rotateLocalKey = (home: string) =>
  withKeyFile(home, (path) => placeNewKey(home, (draft) => renameSync(draft, path)))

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
