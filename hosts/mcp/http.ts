import {
  createMcpHandler,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import type { Client } from "../../core/app/client.js"
import { Caller, type Identity } from "../../core/kernel/caller.js"
import { announceChange, makeServer, onListsChanged } from "./server.js"

const MOST_LISTENERS = 1024

/**
 * The MCP endpoint for callers that the host has authenticated. It keeps no sessions, so any of several servers on one
 * library can answer any request. Closing the scope ends its open streams.
 */
export const mcpHttp = Effect.gen(function* () {
  const shared = yield* Effect.runtime<Client>()
  const serverFor = (caller: Identity) => {
    // The client acts for the `Caller` that is provided around each call.
    const asCaller = { ...caller, actor: { ...caller.actor, host: "mcp" } }
    return makeServer({ runtime: Runtime.provideService(shared, Caller, asCaller) })
  }

  const callers = new WeakMap<object, Identity>()
  const handler = createMcpHandler(
    ({ authInfo }) => {
      const caller = authInfo && callers.get(authInfo)
      if (!caller) throw new Error("The request has no caller.")
      return serverFor(caller)
    },
    { maxSubscriptions: MOST_LISTENERS },
  )

  // A 2025 client hears of changes on a GET stream, which the SDK's sessionless mode does not offer.
  const listeners = new Set<McpServer>()
  const listen = async (request: Request, caller: Identity) => {
    if (listeners.size >= MOST_LISTENERS) return new Response(null, { status: 429, headers: { "retry-after": "30" } })
    const server = serverFor(caller)
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await server.connect(transport)
    const response = await transport.handleRequest(request)
    if (!response.ok || request.signal.aborted) return response
    listeners.add(server)
    request.signal.addEventListener("abort", () => listeners.delete(server) && server.close())
    return response
  }

  yield* Effect.addFinalizer(() =>
    Effect.promise(() => Promise.allSettled([handler, ...listeners].map((open) => open.close()))),
  )
  yield* onListsChanged(() => {
    handler.notify.toolsChanged()
    handler.notify.promptsChanged()
    handler.notify.resourcesChanged()
    listeners.forEach(announceChange)
  })

  return (request: Request, caller: Identity): Promise<Response> => {
    const version = request.headers.get("mcp-protocol-version")
    if (request.method === "GET" && version?.startsWith("2025-")) return listen(request, caller)
    const authInfo = { token: "", clientId: caller.actor.who, scopes: [...(caller.scopes ?? [])] }
    callers.set(authInfo, caller)
    return handler.fetch(request, { authInfo })
  }
})
