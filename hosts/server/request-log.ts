import { randomUUID } from "node:crypto"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import type { MiddlewareHandler } from "hono"
import { loggedText, withRemedies } from "../node/command-line.js"
import type { ServerEnv } from "./env.js"
import { isSkillbookError } from "./errors.js"

/** One JSON object a line, on stderr. */
export const jsonLogs = Logger.make(({ date, logLevel, message, annotations, cause }) => {
  const entry = {
    time: date.toISOString(),
    level: logLevel.label.toLowerCase(),
    message: loggedText(message),
    ...Object.fromEntries(annotations),
    cause: Cause.isEmpty(cause) ? undefined : Cause.pretty(cause),
  }
  process.stderr.write(`${JSON.stringify(entry)}\n`)
})

const errorFields = (error: Error | undefined, status: number) => {
  if (!isSkillbookError(error)) return { error: error?.stack }
  return { code: error.code, error: status >= 500 ? withRemedies(error) : undefined }
}

/** Queries, headers and bodies are left out: they hold tokens and people's text. */
export const requestLog =
  (run: (entry: Effect.Effect<void>) => void): MiddlewareHandler<ServerEnv> =>
  async (c, next) => {
    const started = performance.now()
    const requestId = randomUUID()
    c.set("requestId", requestId)
    c.env.outgoing.setHeader("X-Request-Id", requestId)
    await next()
    const { method, path } = c.req
    const { status } = c.res
    const log = status >= 500 ? Effect.logError : path === "/health" ? Effect.logDebug : Effect.logInfo
    run(
      Effect.annotateLogs(log("request"), {
        requestId,
        method,
        path,
        status,
        ms: Math.round(performance.now() - started),
        actor: c.var.caller?.actor.who,
        ...errorFields(c.error, status),
      }),
    )
  }
