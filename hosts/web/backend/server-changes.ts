import { effect } from "@preact/signals"
import * as Effect from "effect/Effect"
import { whoAmI } from "../../../adapters/http-client/request.js"
import { call } from "./library.js"
import { setRights } from "./rights.js"
import { reachable, token } from "./session.js"

const RETRY_MS = 2000

/** Read with fetch, because an EventSource cannot send a token. */
const listen = async (bearer: string, signal: AbortSignal, hear: (data: string) => void) => {
  const response = await fetch("api/v1/changes", { headers: { Authorization: `Bearer ${bearer}` }, signal })
  // A call is refused too, and then ends the session with the reason.
  if (response.status === 401) await call("log", { limit: 1 }).catch(() => {})
  if (!response.ok || !response.body) return
  reachable.value = true
  // At each connection, as a server may have been started again with other settings.
  void Effect.runPromiseExit(Effect.tap(whoAmI({ url: new URL(".", location.href), token: bearer }), setRights), {
    signal,
  })
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  let rest = ""
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n")
    rest = lines.pop() ?? ""
    for (const line of lines) if (line.startsWith("data:")) hear(line)
  }
}

/** Follows the server's log while the tab is in view: a browser allows a host only six connections in all. */
export const followServer = (listener: () => void) => {
  let last: string | undefined
  const hear = (position: string) => {
    if (position !== last) listener()
    last = position
  }
  let current: AbortController | undefined
  const restart = async () => {
    const bearer = token.value
    current?.abort()
    current = new AbortController()
    const { signal } = current
    while (bearer && !document.hidden && !signal.aborted) {
      await listen(bearer, signal, hear).catch(() => {
        if (signal.aborted) return
        reachable.value = false
        last = undefined
      })
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
    }
  }
  effect(() => {
    // A new token may read what the one before could not.
    last = undefined
    void restart()
  })
  document.addEventListener("visibilitychange", restart)
}
