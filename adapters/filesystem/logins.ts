import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Denied, Failed, Misused, reasonOf, remedy } from "../../core/kernel/errors.js"
import { isLoopback } from "../http/loopback.js"
import { addressOf, type ServerAccess } from "../http-client/request.js"
import { hasLocalKey, localToken } from "./local-token.js"
import { writeAtomically } from "./write-atomically.js"

const Login = Schema.parseJson(Schema.Struct({ token: Schema.String, allowHttp: Schema.optional(Schema.Boolean) }))
export type Login = typeof Login.Type

/** Another program may be listening on a local port, so the local token that it could get soon expires. */
const LOCAL_TOKEN_MS = 60_000

const folderIn = (home: string) => join(home, "logins")

/** Each server has a file of its own, so that two logins at once cannot lose one. */
const withLoginFile = <A>(home: string, url: URL, work: (path: string) => A) => {
  const path = join(folderIn(home), encodeURIComponent(addressOf(url)))
  return Effect.try({
    try: () => work(path),
    catch: (cause) =>
      new Failed({
        code: "file",
        message: `Could not use ${path}: ${cause instanceof Error && "code" in cause ? reasonOf(cause) : "it is damaged"}.`,
        facts: { path },
        remedies: [remedy("replace it", "login <url>", { url: addressOf(url) })],
      }),
  })
}

export const saveLogin = (home: string, url: URL, login: Login) =>
  withLoginFile(home, url, (path) => {
    mkdirSync(folderIn(home), { recursive: true, mode: 0o700 })
    writeAtomically(path, Schema.encodeSync(Login)(login), { mode: 0o600, forceMode: true })
  })

/** Gives whether there was one. */
export const removeLogin = (home: string, url: URL) =>
  withLoginFile(home, url, (path) => {
    const existed = existsSync(path)
    rmSync(path, { force: true })
    return existed
  })

/** The addresses of the servers that have a saved login. */
export const loginsIn = (home: string): ReadonlyArray<string> =>
  existsSync(folderIn(home))
    ? readdirSync(folderIn(home))
        .filter((name) => /^https?%3A/.test(name) && !name.endsWith(".skillbook-partial"))
        .map(decodeURIComponent)
    : []

export const serverUrl = (location: string): Effect.Effect<URL, Misused> => {
  const url = URL.parse(location)
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash)) {
    return Effect.succeed(url)
  }
  // The location is not repeated, as it may hold a secret.
  return new Misused({ code: "usage", message: "Give the server's address alone, such as https://skills.example.com." })
}

export const refusePlainHttp = (url: URL, allowed = false): Effect.Effect<void, Misused> =>
  allowed || url.protocol === "https:" || isLoopback(url.hostname)
    ? Effect.void
    : new Misused({
        code: "usage",
        message: `A token is not sent to ${url.origin}, as plain HTTP would expose it. Use https://.`,
        remedies: [remedy("send it anyway", "login <url>", { url: addressOf(url), allowHttp: true })],
      })

/** `from` names where the text came from. */
export const tokenIn = (text: string, from: string): Effect.Effect<string, Denied<"unauthenticated">> =>
  /^[!-~]+$/.test(text.trim())
    ? Effect.succeed(text.trim())
    : new Denied({ code: "unauthenticated", message: `${from} holds ${text.trim() ? "more than a" : "no"} token.` })

/**
 * The server at `location` with its token: SKILLBOOK_TOKEN, else the saved login, else the local token if the server is
 * on this machine. Ask again for each request, since a login can change and the local token expires.
 */
export const serverAccess = Effect.fnUntraced(function* (home: string, location: string, { fromVariable = true } = {}) {
  const url = yield* serverUrl(location)
  const saved = yield* withLoginFile(home, url, (path) =>
    existsSync(path) ? Schema.decodeSync(Login)(readFileSync(path, "utf8")) : undefined,
  )
  yield* refusePlainHttp(url, saved?.allowHttp)
  const access = (token: string): ServerAccess => ({ url, token })

  const given = fromVariable ? process.env.SKILLBOOK_TOKEN : undefined
  if (given?.trim()) return access(yield* tokenIn(given, "SKILLBOOK_TOKEN"))
  if (saved) return access(saved.token)
  if (isLoopback(url.hostname) && hasLocalKey(home)) {
    return access(yield* localToken(home, { expiresAt: new Date(Date.now() + LOCAL_TOKEN_MS).toISOString() }))
  }
  return yield* new Denied({
    code: "unauthenticated",
    message: `You are not signed in to ${addressOf(url)}${fromVariable ? ", and SKILLBOOK_TOKEN is not set" : ""}.`,
    remedies: [remedy("sign in", "login <url>", { url: addressOf(url) })],
  })
})
