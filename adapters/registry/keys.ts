import { createPrivateKey, generateKeyPairSync } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { NotFound, Refused } from "../../core/kernel/errors.js"
import { readIfThere, writeWhole } from "./disk.js"
import { publicKeyOf } from "./signing.js"

export const generateKey = Effect.fn("generateKey")(function* (path: string) {
  if (yield* readIfThere(path)) {
    const message = `${path} exists, and a key that has signed cannot be made again. Use it, or choose another --out.`
    return yield* new Refused({ code: "not-empty", message })
  }
  const { privateKey } = generateKeyPairSync("ed25519")
  yield* writeWhole(path, privateKey.export({ type: "pkcs8", format: "pem" }), 0o600)
  return { path, publicKey: publicKeyOf(privateKey) }
})

export const readKey = Effect.fnUntraced(function* (path: string) {
  const pem = yield* readIfThere(path)
  if (!pem) {
    const message = `There is no signing key at ${path}. Make one with "skillbook keygen", or name yours with --key.`
    return yield* new NotFound({ code: "not-found", message })
  }
  const key = Either.getOrUndefined(Either.try(() => createPrivateKey(new TextDecoder().decode(pem))))
  if (key?.asymmetricKeyType === "ed25519") return key
  const message = `${path} is not an unencrypted Ed25519 private key in PEM form, as "skillbook keygen" writes.`
  return yield* new Refused({ code: "invalid-input", message })
})
