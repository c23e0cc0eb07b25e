import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../kernel/operation.js"
import { AgentFolders } from "../port.js"
import { agents } from "./agents.js"
import { installedAgents } from "./destination.js"

export const listAgents = operation({
  summary: "List the known agents, with their folders on this computer",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Array(
    Schema.Struct({
      id: Schema.String,
      installed: Schema.Boolean,
      project: Schema.String,
      user: Schema.optional(Schema.String),
    }),
  ),
  run: Effect.fn("listAgents")(function* () {
    const [disk, installed] = [yield* AgentFolders, yield* installedAgents]
    return agents
      .map((agent) => ({
        id: agent.id,
        installed: installed.includes(agent),
        project: agent.project,
        user: agent.user && disk.home(agent.user),
      }))
      .sort((a, b) => (a.id < b.id ? -1 : 1))
  }),
})
