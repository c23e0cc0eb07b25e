import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as HashSet from "effect/HashSet"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import { localToken } from "../../adapters/filesystem/local-token.js"
import { isLoopback } from "../../adapters/http/loopback.js"
import { Client, findIn, localClient } from "../../core/app/client.js"
import type { Services } from "../../core/app/services.js"
import { recordUse } from "../../core/conversation/use/record.js"
import { Misused } from "../../core/kernel/errors.js"
import { setReviewRule } from "../../core/review/queue.js"
import { skillbookHome, storeLocation, userName } from "../node/home.js"
import { nodeLayer } from "../node/layer.js"
import { takeInSpool } from "../node/spool.js"
import { isPostgres } from "../node/store.js"
import { version } from "../node/version.js"
import { jsonLogs } from "./request-log.js"
import { serve } from "./serve.js"

const levels = {
  debug: LogLevel.Debug,
  info: LogLevel.Info,
  warn: LogLevel.Warning,
  error: LogLevel.Error,
  off: LogLevel.None,
}

/** The flags of `skillbook serve`. */
export interface Settings {
  readonly port: number
  readonly host: string
  readonly publicUrl?: ReadonlyArray<URL>
  readonly publicIndex?: boolean
  readonly requireReview?: boolean
  readonly maxBody: number
  readonly allowLocalFiles?: boolean
  readonly allowPrivateAddresses?: boolean
  readonly oauthIssuer?: string
  readonly oauthAudience?: string
  readonly oauthJwks?: string
  readonly logLevel: keyof typeof levels
}

const oauthOf = ({ oauthIssuer: issuer, oauthAudience: audience, oauthJwks: jwks }: Settings) => {
  if (issuer && audience) return Effect.succeed({ issuer, audience, jwks })
  if (!issuer && !audience && !jwks) return Effect.succeed(undefined)
  const message =
    "OAuth needs both --oauth-issuer and --oauth-audience: who makes the tokens, and what they call this server."
  return Effect.fail(new Misused({ code: "usage", message }))
}

/** Opens the library and serves it until the scope closes. */
export const start = Effect.fnUntraced(function* (settings: Settings, store: string | undefined) {
  const { host, port, publicUrl: publicUrls = [] } = settings
  const oauth = yield* oauthOf(settings)
  const home = skillbookHome()
  const shared = isPostgres(storeLocation(store)) || !isLoopback(host) || publicUrls.length > 0
  const sources = {
    localFiles: settings.allowLocalFiles === true,
    privateAddresses: settings.allowPrivateAddresses === true,
  }
  const services = yield* Layer.build(nodeLayer({ host: "http", store, sources }))
  if (settings.requireReview) yield* Effect.provide(setReviewRule(true), services)
  const token = yield* localToken(home)
  // As the library's own user, and not in a request, whose caller would own the threads.
  yield* takeInSpool(store).pipe(
    Effect.delay("2 seconds"),
    Effect.repeat({ while: (succeeded) => succeeded }),
    Effect.provideServiceEffect(Client, localClient(findIn<Services>({ recordUse }))),
    Effect.provide(services),
    Effect.forkScoped,
  )
  const url = yield* serve({
    host,
    port,
    home,
    user: userName(),
    version,
    // Only the bundled command line starts a server, and the app is built beside it.
    webApp: join(__filename, "../../web"),
    publicUrls,
    publicIndex: settings.publicIndex === true,
    maxBodyBytes: settings.maxBody * 1024 * 1024,
    shared,
    oauth,
  }).pipe(
    Effect.provide(services),
    Effect.locally(FiberRef.currentLoggers, HashSet.make(jsonLogs)),
    Logger.withMinimumLogLevel(levels[settings.logLevel]),
  )
  // What a shared server prints is usually collected with its logs, where a token must not be.
  const signIn = shared && !process.stdout.isTTY ? undefined : `${publicUrls[0]?.origin ?? url}/#token=${token}`
  return { url, signIn }
})
