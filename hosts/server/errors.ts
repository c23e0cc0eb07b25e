import * as Schema from "effect/Schema"
import type { ErrorHandler } from "hono"
import { ErrorData, errorData, SkillbookError } from "../../core/kernel/errors.js"
import type { ServerEnv } from "./env.js"
import { statusOf } from "./status.js"

export const ErrorBody = Schema.Struct({
  error: ErrorData,
}).annotations({ identifier: "Error" })

export const isSkillbookError = Schema.is(SkillbookError)

/** What a defect says may be private, so it goes to the request log alone. */
export const answerError: ErrorHandler<ServerEnv> = (error, c) => {
  // A call's answer always says whether it succeeded, even if it was turned away before it began.
  const outcome = /^\/api\/v1\/(invoke|chain)\/?$/.test(c.req.path) ? { success: false } : {}
  if (!isSkillbookError(error)) {
    const message = `Skillbook ran into a fault of its own. The server's log has it under ${c.var.requestId}.`
    return c.json({ ...outcome, error: { code: "internal", message } }, 500)
  }
  const status = statusOf(error)
  if (status === 401) c.header("WWW-Authenticate", 'Bearer realm="skillbook"')
  if (status === 429) c.header("Retry-After", "1")
  return c.json({ ...outcome, error: errorData(error) } satisfies typeof ErrorBody.Type, status)
}
