import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { httpClient } from "../../../adapters/http-client/client.js"
import { findIn } from "../../../core/app/client.js"
import { servedOperations } from "../../../core/app/served-operations.js"
import { Failed, type SkillbookError } from "../../../core/kernel/errors.js"
import type { Backend } from "./backend.js"
import { followServer } from "./server-changes.js"
import { setToken, token } from "./session.js"
import { words } from "./text.js"

/** Trouble between this page and its server, in the user's language. */
const translate = (error: SkillbookError) => {
  const { origin, status } = error.facts ?? {}
  if (error.code !== "network" || origin !== location.origin) return error
  const message = typeof status === "number" ? words().unexpected(status) : words().unreachable
  return new Failed({ code: "network", message })
}

/** The library behind `skillbook serve`, which served this page. */
export const serverBackend = (): Backend => ({
  kind: "server",
  follow: followServer,
  call: async (name, input, other) => {
    const url = new URL(".", location.href)
    const client = httpClient({ url, token: other ?? token.peek() ?? "", find: findIn<unknown>(servedOperations) })
    const answer = await Effect.runPromise(Effect.either(client.call(name, input)))
    if (Either.isRight(answer)) return answer.right
    if (answer.left.code === "unauthenticated" && other === undefined) setToken(undefined)
    throw translate(answer.left)
  },
})
