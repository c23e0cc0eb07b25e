import { sha256 } from "@noble/hashes/sha2.js"
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js"
import * as Layer from "effect/Layer"
import { type Hashing, Sha256 } from "../../core/kernel/digest.js"

const bytesOf = (data: Uint8Array | string) => (typeof data === "string" ? utf8ToBytes(data) : data)

/** Not `crypto.subtle`, which is asynchronous, cannot hash in pieces, and is missing from pages served over plain HTTP. */
export const portableHashing: Hashing = {
  hex: (data) => bytesToHex(sha256(bytesOf(data))),
  start: () => {
    const state = sha256.create()
    return { update: (data) => void state.update(bytesOf(data)), hex: () => bytesToHex(state.digest()) }
  },
}

export const portableSha256 = Layer.succeed(Sha256, portableHashing)
