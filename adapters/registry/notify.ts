import { request } from "node:http"
import * as Effect from "effect/Effect"
import { type Remedy, remedy, type Warning } from "../../core/kernel/errors.js"
import { hasLocalKey, localToken } from "../filesystem/local-token.js"

/** Undefined where SKILLS_RUNTIME_PORT is not a port. */
export const runtimePort = (env: NodeJS.ProcessEnv): number | undefined => {
  const port = Number(env.SKILLS_RUNTIME_PORT?.trim() || 3000)
  return Number.isInteger(port) && port > 0 && port < 65_536 ? port : undefined
}

/** On every answer of /health, so that the runtime can be told from another program on its port. */
export const RUNTIME_HEADER = "x-skillbook-runtime"

export type Contact =
  | { readonly state: "closed" }
  | { readonly state: "silent" }
  | { readonly state: "answered"; readonly status: number; readonly isSkillbook: boolean }

/** Asks the runtime on this machine, and never through a proxy. */
export const contactRuntime = (port: number, method: string, path: string, token?: string) =>
  Effect.async<Contact>((resume, signal) => {
    const headers = token === undefined ? {} : { authorization: `Bearer ${token}` }
    const end = (contact: Contact) => resume(Effect.succeed(contact))
    request({ host: "127.0.0.1", port, method, path, headers, signal, agent: false }, (response) => {
      end({ state: "answered", status: response.statusCode ?? 0, isSkillbook: RUNTIME_HEADER in response.headers })
      response.destroy()
    })
      .on("error", (error: NodeJS.ErrnoException) =>
        end({ state: error.code === "ECONNREFUSED" ? "closed" : "silent" }),
      )
      .end()
  }).pipe(
    Effect.timeoutTo({
      duration: "3 seconds",
      onSuccess: (contact) => contact,
      onTimeout: (): Contact => ({ state: "silent" }),
    }),
  )

/** Another program may own the port, so it is sent a token that allows nothing else and soon expires. */
export const sendReload = Effect.fnUntraced(function* (home: string, port: number) {
  const token = yield* localToken(home, { scopes: [], expiresAt: new Date(Date.now() + 60_000).toISOString() })
  return yield* contactRuntime(port, "POST", "/api/v1/reload", token)
})

export const notifyRuntime = (home: string, env: NodeJS.ProcessEnv): Effect.Effect<ReadonlyArray<Warning>> => {
  const port = runtimePort(env)
  const notice = (what: string, next: Remedy): ReadonlyArray<Warning> => [
    { code: "runtime-not-notified", message: `Notify: ${what}`, remedies: [next] },
  ]
  const none = notice(
    `no runtime is running on port ${port}. Only calls over HTTP need one.`,
    remedy("start one", "serve"),
  )
  const lost = (why: string) =>
    notice(`${why}. A runtime on this library sees the skill anyway.`, remedy("check the runtime", "doctor"))
  if (port === undefined) return Effect.succeed(lost("SKILLS_RUNTIME_PORT is not a port"))
  // A server makes this key as it starts. Without it, whatever has the default port is not ours to call.
  if (!env.SKILLS_RUNTIME_PORT && !hasLocalKey(home)) return Effect.succeed(none)
  return Effect.match(sendReload(home, port), {
    onFailure: ({ message }) => lost(message),
    onSuccess: (contact) => {
      if (contact.state === "closed") return none
      if (contact.state === "silent") return lost(`port ${port} gave no answer`)
      return contact.status < 300 ? [] : lost(`port ${port} answered ${contact.status} to the reload notice`)
    },
  })
}
