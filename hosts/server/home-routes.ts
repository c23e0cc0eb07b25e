import * as Effect from "effect/Effect"
import { Hono } from "hono"
import { agentFolders } from "../../adapters/agent-folders/disk.js"
import { gitRepositories } from "../../adapters/git/repositories.js"
import { isIn } from "../../core/app/client.js"
import { homeOperations } from "../../core/app/home-operations.js"
import type { AgentFolders } from "../../core/delivery/port.js"
import { Denied } from "../../core/kernel/errors.js"
import { type AnyOperation, performJson } from "../../core/kernel/operation.js"
import type { Repositories } from "../../core/sync/repository.js"
import type { ServerEnv, ServerServices } from "./env.js"
import { jsonBody } from "./operation-routes.js"
import type { ServerOptions } from "./options.js"
import { isAtHome } from "./runner.js"

/** The operations on this computer's folders. The server's `Client` lacks them, so no other route leads to one. */
export const homeRoutes = (options: ServerOptions) =>
  new Hono<ServerEnv>().post("/api/v1/:name", async (c, next) => {
    const name = c.req.param("name")
    if (!isIn(homeOperations, name)) return next()
    if (!isAtHome(c.var.caller, options)) {
      const message = `"${name}" works on the server's own folders. It takes the local token, on a server that is not shared.`
      throw new Denied({ code: "forbidden", message, facts: { operation: name } })
    }
    const { home } = options
    const operation: AnyOperation<ServerServices | AgentFolders | Repositories> = homeOperations[name]
    const work = performJson(operation, await jsonBody(c))
    const output = await c.var.run(Effect.provide(work, [agentFolders(home), gitRepositories(home)]))
    return c.body(JSON.stringify(output), 200, { "Content-Type": "application/json" })
  })
