import type { CallToolResult, Server } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import type { SkillbookError } from "../../core/kernel/errors.js"
import { callRunnable, findRunnable, runnableToolDefinitions } from "./runnable-tools.js"
import { answer, askerOf, explain, orNone, type Session, text, threadOf } from "./session.js"
import { skillToolDefinitions, skillTools } from "./skill-tools.js"

/** A tool's failure is a result, so that the model reads the cause and can try again. */
const orReported = Effect.catchAll((error: SkillbookError) =>
  Effect.succeed<CallToolResult>({ ...text(explain(error)), isError: true }),
)

export const serveTools = (server: Server, session: Session, inInstructions: () => ReadonlyArray<string>): void => {
  server.setRequestHandler("tools/list", async (_, context) => {
    const own = skillToolDefinitions(askerOf(session, server, context), inInstructions())
    const lists = await answer(session, context, Effect.all([orNone(own), orNone(runnableToolDefinitions)]))
    return { tools: lists.flat() }
  })
  server.setRequestHandler("tools/call", ({ params: { name, arguments: given = {} } }, context) => {
    const own = skillTools.find(({ tool }) => tool.name === name)
    const call = own
      ? orReported(
          own.call({ ...given, thread: threadOf(session, context, given.thread) }, askerOf(session, server, context)),
        )
      : Effect.flatMap(findRunnable(name), (skill) => orReported(callRunnable(skill, given)))
    return answer(session, context, call)
  })
}
