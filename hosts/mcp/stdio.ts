import type { McpServer } from "@modelcontextprotocol/server"
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio"
import * as Effect from "effect/Effect"
import type { Client } from "../../core/app/client.js"
import { onDevChanged } from "./dev-overlay.js"
import { announceChange, makeServer } from "./server.js"
import type { Session } from "./session.js"

/** Serves one client on standard input and output, until it leaves. */
export const mcpStdio = Effect.fn("mcpStdio")(function* <E, R>(
  session: Omit<Session, "runtime">,
  onListsChanged: (announce: () => void) => Effect.Effect<unknown, E, R>,
) {
  const runtime = yield* Effect.runtime<Client>()
  // The SDK discards a first server if the client probes for the newer protocol and settles on the older.
  let current: McpServer | undefined
  const announce = () => current && announceChange(current)
  yield* onListsChanged(announce)
  yield* onDevChanged(announce)

  const left = yield* Effect.makeLatch()
  const transport = new (class extends StdioServerTransport {
    override async close() {
      await super.close()
      left.unsafeOpen()
    }
  })()
  const serve = () => {
    current = makeServer({ ...session, runtime })
    return current
  }
  yield* Effect.acquireRelease(
    Effect.sync(() => serveStdio(serve, { transport })),
    (connection) => Effect.promise(() => connection.close()),
  )
  yield* left.await
})
