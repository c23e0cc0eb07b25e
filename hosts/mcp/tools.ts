import type { CallToolResult, Server } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import { Caller, may } from "../../core/kernel/caller.js"
import { callRunnable, findRunnable, runnableToolDefinitions } from "./runnable-tools.js"
import { answer, type Session, threadOf } from "./session.js"
import { skillToolDefinitions, skillTools } from "./skill-tools.js"
import { text } from "./tool-result.js"

const listTools = Effect.gen(function* () {
  const own = may(yield* Caller, "read") ? yield* skillToolDefinitions : []
  return { tools: [...own, ...(yield* runnableToolDefinitions)] }
})

/** A tool's failure is a result, so that the model reads the cause and can try again. */
const orReported = Effect.catchAll(({ message }: { readonly message: string }) =>
  Effect.succeed<CallToolResult>({ ...text(message), isError: true }),
)

export const serveTools = (server: Server, session: Session): void => {
  server.setRequestHandler("tools/list", (_, context) => answer(session, context, listTools))
  server.setRequestHandler("tools/call", ({ params: { name, arguments: given = {} } }, context) => {
    const own = skillTools.find(({ definition }) => definition.name === name)
    const call = own
      ? orReported(own.call({ ...given, thread: threadOf(session, context, given.thread) }))
      : Effect.flatMap(findRunnable(name), (skill) => orReported(callRunnable(skill, given)))
    return answer(session, context, call)
  })
}
