import * as Effect from "effect/Effect"
import type { PromptClient } from "../../core/conversation/prompt-servers/prompt-client.js"

/** Reaches prompt servers over stdio and HTTP. The MCP SDK is loaded on the first connection. */
export const mcpPromptClient: PromptClient["Type"] = {
  session: (connection, use) =>
    Effect.promise(() => import("./session.js")).pipe(
      Effect.flatMap(({ openSession }) => openSession(connection)),
      Effect.flatMap(use),
      Effect.scoped,
    ),
}
