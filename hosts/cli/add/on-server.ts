import * as Effect from "effect/Effect"
import type { AddInput } from "../../../core/app/add-input.js"
import { call } from "../../../core/app/client.js"
import { Questions } from "../../../core/install/questions.js"
import { isLocal } from "../server-client.js"

/** Adds to a server's library. What is on this machine is uploaded; the server fetches the rest itself. */
export const addOnServer = Effect.fnUntraced(function* (asked: AddInput) {
  const { source } = asked
  const input =
    source !== undefined && isLocal(source)
      ? yield* (yield* Effect.promise(() => import("./upload.js"))).uploadOf(source, asked)
      : asked
  const { conflicts } = yield* Questions
  return yield* Effect.catchTag(call("add", input), "Refused", (refusal) =>
    input.onConflict === undefined && refusal.remedies?.some((remedy) => "onConflict" in remedy.input)
      ? Effect.flatMap(conflicts(refusal), (onConflict) => call("add", { ...input, onConflict }))
      : refusal,
  )
})
