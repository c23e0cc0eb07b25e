import { createPrivateKey, generateKeyPairSync } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { NotFound, Refused, remedy, retryWith } from "../../core/kernel/errors.js"
import { textOf } from "../../core/kernel/text.js"
import { readIfThere, writeWhole } from "./disk.js"
import { publicKeyOf } from "./signing.js"

export const generateKey = Effect.fn("generateKey")(function* (path: string) {
  if (yield* readIfThere(path)) {
    const message = `${path} exists, and a key that has signed cannot be made again.`
    const remedies = [retryWith("write a new key elsewhere", { out: null })]
    return yield* new Refused({ code: "not-empty", message, facts: { path }, remedies })
  }
  const { privateKey } = generateKeyPairSync("ed25519")
  yield* writeWhole(path, privateKey.export({ type: "pkcs8", format: "pem" }), 0o600)
  return { path, publicKey: publicKeyOf(privateKey) }
})

export const readKey = Effect.fnUntraced(function* (path: string) {
  const pem = yield* readIfThere(path)
  if (!pem) {
    const message = `There is no signing key at ${path}.`
    const remedies = [remedy("make one", "keygen"), retryWith("name yours", { key: null })]
    return yield* new NotFound({ code: "not-found", message, facts: { path }, remedies })
  }
  const key = Either.getOrUndefined(Either.try(() => createPrivateKey(textOf(pem))))
  if (key?.asymmetricKeyType === "ed25519") return key
  const message = `${path} is not an unencrypted Ed25519 private key in PEM form.`
  return yield* new Refused({
    code: "invalid-input",
    message,
    facts: { path },
    remedies: [remedy("make one", "keygen")],
  })
})
