import * as Layer from "effect/Layer"
import { type Hashing, Sha256 } from "../../core/kernel/digest.js"

let loaded: typeof import("node:crypto") | undefined

/** Loaded at first use, since commands that only read hash nothing. */
const crypto = () => {
  loaded ??= process.getBuiltinModule("node:crypto")
  return loaded
}

export const nodeHashing: Hashing = {
  hex: (data) => crypto().hash("sha256", data),
  start: () => {
    const state = crypto().createHash("sha256")
    return { update: (data) => void state.update(data), hex: () => state.digest("hex") }
  },
}

export const nodeSha256 = Layer.succeed(Sha256, nodeHashing)
