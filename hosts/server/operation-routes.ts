import * as Either from "effect/Either"
import { type Context, Hono } from "hono"
import { call, isIn } from "../../core/app/client.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { didYouMean } from "../../core/kernel/did-you-mean.js"
import { NotFound } from "../../core/kernel/errors.js"
import { parseInput } from "../../core/kernel/input-limits.js"
import { type AnyOperation, performJson } from "../../core/kernel/operation.js"
import type { ServerEnv, ServerServices } from "./env.js"
import { queryInput } from "./query-input.js"

/** Calls an operation from JSON to JSON. Access is checked before the input is looked at. */
export const callJson = (name: keyof typeof servedOperations, json: unknown) => {
  const operation: AnyOperation<ServerServices> = servedOperations[name]
  return performJson({ ...operation, run: (input) => call(name, input) }, json)
}

/** No body is no input. The content type is not asked for, since no request gets here without a token. */
export const jsonBody = async (c: Context): Promise<unknown> => {
  const text = await c.req.text()
  return text.trim() === "" ? {} : Either.getOrThrowWith(parseInput(text), (error) => error)
}

export const operationRoutes = () =>
  new Hono<ServerEnv>().all("/api/v1/:name", async (c) => {
    const name = c.req.param("name")
    if (!isIn(servedOperations, name)) {
      const message = `There is no operation "${name}".${didYouMean(name, Object.keys(servedOperations))} See /api/v1/openapi.json.`
      throw new NotFound({ code: "not-found", message })
    }
    const operation = servedOperations[name]
    const methods = operation.access === "read" ? ["GET", "POST"] : ["POST"]
    if (!methods.includes(c.req.method)) {
      const message = `Send "${name}" by ${methods.join(" or ")}.`
      return c.json({ error: { code: "usage", message } }, 405, { Allow: methods.join(", ") })
    }
    const input =
      c.req.method === "GET" ? queryInput(operation.input, new URL(c.req.url).searchParams) : await jsonBody(c)
    const output = await c.var.run(callJson(name, input))
    return c.body(JSON.stringify(output ?? null), 200, { "Content-Type": "application/json" })
  })
