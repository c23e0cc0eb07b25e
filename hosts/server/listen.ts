import { createServer, type Server } from "node:http"
import { getRequestListener } from "@hono/node-server"
import * as Effect from "effect/Effect"
import { Failed } from "../../core/kernel/errors.js"

/** How long requests under way get to finish. */
const GRACE_MS = 20_000

const cannotListen = (host: string, port: number, cause: NodeJS.ErrnoException) =>
  new Failed({
    code: "network",
    message:
      cause.code === "EADDRINUSE"
        ? `Port ${port} of ${host} is in use, perhaps by another "skillbook serve". Choose another with --port.`
        : `Could not listen on port ${port} of ${host}: ${cause.message}. Check --host and --port.`,
  })

const drain = (server: Server) =>
  Effect.async<void>((resume) => {
    // A kept-alive connection is not closed by itself once its last answer is out.
    const sweep = setInterval(() => server.closeIdleConnections(), 25)
    const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS)
    server.close(() => {
      clearInterval(sweep)
      clearTimeout(deadline)
      resume(Effect.void)
    })
  })

/** Listens until the scope closes, then takes no more connections and lets the open ones finish. Gives the port. */
export const listen = (fetch: Parameters<typeof getRequestListener>[0], host: string, port: number) =>
  Effect.acquireRelease(
    Effect.async<Server, Failed>((resume) => {
      // Idle connections outlast a load balancer's usual minute, so it never sends a request into one that is closing.
      const server = createServer({ keepAliveTimeout: 65_000 }, getRequestListener(fetch))
      server.once("error", (cause) => resume(Effect.fail(cannotListen(host, port, cause))))
      server.listen(port, host, () => resume(Effect.succeed(server)))
    }),
    drain,
  ).pipe(
    Effect.map((server) => {
      const address = server.address()
      return typeof address === "object" && address ? address.port : port
    }),
  )
