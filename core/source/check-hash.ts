import * as Effect from "effect/Effect"
import { Sha256 } from "../kernel/digest.js"
import { Refused } from "../kernel/errors.js"
import { publicUrl } from "./address.js"

/** Refuses a download that is not what an index or a marketplace promised, with or without `sha256:` before it. */
export const checkHash = Effect.fn("checkHash")(function* (url: string, bytes: Uint8Array, promised?: string) {
  if (promised === undefined) return
  const found = (yield* Sha256).hex(bytes)
  if (found === promised.toLowerCase().replace(/^sha256:/, "")) return
  const message = `${publicUrl(url)} has the digest sha256:${found}, not the promised ${promised}. Try again, or tell its publisher.`
  return yield* new Refused({ code: "digest-mismatch", message })
})
