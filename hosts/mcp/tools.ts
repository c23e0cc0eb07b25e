import type { CallToolResult, Server } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import type { SkillbookError } from "../../core/kernel/errors.js"
import { callRunnable, findRunnable, runnableToolDefinitions } from "./runnable-tools.js"
import { answer, explain, orNone, type Session, text, threadOf } from "./session.js"
import { skillToolDefinitions, skillTools } from "./skill-tools.js"

const listTools = Effect.map(
  Effect.all([orNone(skillToolDefinitions), orNone(runnableToolDefinitions)]),
  ([own, runnable]) => ({ tools: [...own, ...runnable] }),
)

/** A tool's failure is a result, so that the model reads the cause and can try again. */
const orReported = Effect.catchAll((error: SkillbookError) =>
  Effect.succeed<CallToolResult>({ ...text(explain(error)), isError: true }),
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
