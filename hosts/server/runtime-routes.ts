import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { type Context, Hono } from "hono"
import { RUNTIME_HEADER } from "../../adapters/registry/notify.js"
import { errorData, Misused } from "../../core/kernel/errors.js"
import { validTextOf } from "../../core/kernel/text.js"
import { reload, runnables } from "../../core/runnable/operations.js"
import { isJsonObject, type JsonObject } from "../../core/runnable/package/manifest.js"
import { CallResult } from "../../core/runnable/schemas.js"
import type { ServerEnv } from "./env.js"
import { callJson, jsonBody } from "./operation-routes.js"
import { statusOf } from "./status.js"

const misused = (message: string) => new Misused({ code: "usage", message: `Input: ${message}` })

/** Header values arrive as Latin-1, and clients such as curl send a selection's text as UTF-8. */
const contextIn = (c: Context, header: string): JsonObject => {
  const value = c.req.header(header)
  if (!value) return {}
  const json = Either.try((): unknown => JSON.parse(validTextOf(Buffer.from(value, "latin1")) ?? ""))
  if (Either.isRight(json) && isJsonObject(json.right)) return json.right
  throw misused(`the ${header} header must be a JSON object, in UTF-8 or with \\u escapes.`)
}

/** The body, with both context headers merged under its own context. */
const callIn = async (c: Context) => {
  const body = await jsonBody(c)
  const own = isJsonObject(body) ? (body.context ?? {}) : undefined
  if (!isJsonObject(body) || !isJsonObject(own)) throw misused("the body and its context must be JSON objects.")
  return { ...body, context: { ...contextIn(c, "X-MCP-Context"), ...contextIn(c, "X-Skills-Context"), ...own } }
}

const answer = (c: Context<ServerEnv>, encoded: typeof CallResult.Encoded) => {
  const result = Schema.decodeSync(CallResult)(encoded)
  const headers = { "Content-Type": "application/json", "X-Trace-Id": result.traceId }
  if (result.success) return c.body(JSON.stringify(result), 200, headers)
  const status = statusOf(result.error)
  if (status === 429) c.header("Retry-After", "1")
  return c.body(JSON.stringify({ ...result, error: errorData(result.error) }), status, headers)
}

/** The routes whose status, headers or access differ from an ordinary operation's. */
export const runtimeRoutes = () =>
  new Hono<ServerEnv>()
    .post("/api/v1/invoke", async (c) => {
      const request = { capability: c.req.header("X-Capability") || undefined, ...(await callIn(c)) }
      return answer(c, await c.var.run(callJson("invoke", request)))
    })
    .post("/api/v1/chain", async (c) => answer(c, await c.var.run(callJson("chain", await callIn(c)))))
    // Any valid token will do: `add` sends one of no scope, in case another program owns the port.
    .post("/api/v1/reload", async (c) => c.json(await c.var.run(reload.run({}))))
    .get("/health", async (c) => {
      c.header(RUNTIME_HEADER, "1")
      const all = await c.var.run(runnables.run({}))
      const failing = all.filter(({ status }) => status === "unmet").map(({ id, problems }) => ({ id, problems }))
      return failing.length === 0 ? c.json({ status: "ok" }) : c.json({ status: "degraded", failing }, 503)
    })
