import * as Schema from "effect/Schema"
import { Digest } from "../../kernel/digest.js"
import type { Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { table } from "../../ledger/rows/table.js"

export const PromptServer = Schema.Struct({ name: Schema.String, connection: Digest, timeoutMs: Schema.Number })
export type PromptServer = typeof PromptServer.Type

export const promptServers = table("prompt-server", PromptServer)

export const PromptServerAdded = defineEvent(
  "PromptServerAdded",
  PromptServer,
)({
  scope: "machine",
  undoAccess: "admin",
  project: (server) => [promptServers.put(server.name, server)],
  opposite: (data): Opposite => [PromptServerRemoved.make(data)],
  describe: ({ name }) => ({ summary: `added the prompt server ${name}`, names: [name] }),
})

export const PromptServerRemoved = defineEvent(
  "PromptServerRemoved",
  PromptServer,
)({
  scope: "machine",
  undoAccess: "admin",
  skipsReview: () => true,
  project: ({ name }) => [promptServers.remove(name)],
  opposite: (data): Opposite => [PromptServerAdded.make(data)],
  describe: ({ name }) => ({ summary: `removed the prompt server ${name}`, names: [name] }),
})
