import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { httpClient } from "../../../adapters/http-client/client.js"
import { findIn } from "../../../core/app/client.js"
import { servedOperations } from "../../../core/app/served-operations.js"
import type { Backend } from "./backend.js"
import { followServer } from "./server-changes.js"
import { refuseToken, token } from "./session.js"

/** The library behind `skillbook serve`, which served this page. */
export const serverBackend = (): Backend => ({
  kind: "server",
  follow: followServer,
  call: async (name, input, other) => {
    const url = new URL(".", location.href)
    const sent = other ?? token.peek() ?? ""
    const client = httpClient({ url, token: sent, find: findIn<unknown>(servedOperations) })
    const answer = await Effect.runPromise(Effect.either(client.call(name, input)))
    if (Either.isRight(answer)) return answer.right
    if (answer.left.code === "unauthenticated") refuseToken(sent, answer.left)
    throw answer.left
  },
})
