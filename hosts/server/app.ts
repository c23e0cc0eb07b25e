import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import { type Context, Hono } from "hono"
import type { WhoAmI } from "../../adapters/http-client/request.js"
import type { Identity } from "../../core/kernel/caller.js"
import { NotFound } from "../../core/kernel/errors.js"
import { WELL_KNOWN } from "../../core/source/well-known-site.js"
import { mcpHttp } from "../mcp/http.js"
import { authenticator } from "./authenticate.js"
import { backupRoutes } from "./backup-routes.js"
import { boundedBody } from "./bounded-body.js"
import { changes } from "./changes.js"
import type { ServerEnv, ServerServices } from "./env.js"
import { answerError } from "./errors.js"
import { defaultHeaders } from "./headers.js"
import { homeRoutes } from "./home-routes.js"
import { openApi } from "./openapi.js"
import { operationRoutes } from "./operation-routes.js"
import type { ServerOptions } from "./options.js"
import { requestLog } from "./request-log.js"
import { isAtHome, runner } from "./runner.js"
import { runtimeRoutes } from "./runtime-routes.js"
import { sameSite } from "./same-site.js"
import { webApp } from "./web-app.js"
import { wellKnownRoutes } from "./well-known.js"

const anyone = (...scopes: ReadonlyArray<string>): Identity => ({
  actor: { who: "anonymous", host: "http" },
  owner: "anonymous",
  scopes,
})

/** Every route, in the order in which a request meets them. Open streams end when the scope closes. */
export const makeApp = Effect.fnUntraced(function* (options: ServerOptions) {
  const runtime = yield* Effect.runtime<ServerServices>()
  const runAs = yield* runner(options)
  const authenticate = yield* authenticator(options)
  const callerOf = (c: Context) => Effect.provide(authenticate(c.req.header("Authorization")), runtime)
  const streamChanges = yield* changes(callerOf)
  const mcp = yield* mcpHttp
  const actAs = (c: Context<ServerEnv>, caller: Identity) => {
    c.set("caller", caller)
    c.set("run", runAs(caller))
  }

  const app = new Hono<ServerEnv>({ strict: false })
  app.onError(answerError)
  app.notFound((c) =>
    answerError(
      new NotFound({ code: "not-found", message: `Nothing is at ${c.req.path}. See /api/v1/openapi.json.` }),
      c,
    ),
  )
  app.use(requestLog(Runtime.runSync(runtime)), (c, next) => {
    c.env.outgoing.setHeaders(defaultHeaders)
    actAs(c, anyone())
    return next()
  })
  app.use(sameSite(options))

  for (const path of ["/api/*", "/mcp", `${WELL_KNOWN}/*`]) {
    const open = options.publicIndex && path.startsWith(WELL_KNOWN)
    app.use(path, async (c, next) => {
      actAs(c, open ? anyone("read") : await c.var.run(callerOf(c)))
      await next()
    })
  }
  // A backup goes to disk, not into memory, so the limit on bodies is not for it.
  app.route("/", backupRoutes())
  app.use("/api/*", boundedBody(options.maxBodyBytes))

  app.route("/", runtimeRoutes())
  app.get("/api/v1/openapi.json", (c) => c.body(openApi(options.version), 200, { "Content-Type": "application/json" }))
  app.get("/api/v1/whoami", (c) => {
    const { actor, scopes = ["admin"] } = c.var.caller
    return c.json({
      name: actor.who,
      scopes,
      atHome: isAtHome(c.var.caller, options) || undefined,
    } satisfies typeof WhoAmI.Type)
  })
  app.get("/api/v1/changes", streamChanges)
  app.all("/mcp", (c) => mcp(c.req.raw, c.var.caller))
  app.route("/", homeRoutes(options))
  app.route("/", operationRoutes())
  app.route("/", wellKnownRoutes())
  app.route("/", webApp(options.webApp))
  return app
})
