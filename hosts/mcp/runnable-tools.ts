import { type CallToolResult, isSpecType, type Tool } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { call } from "../../core/app/client.js"
import type { Arguments } from "../../core/app/tools/model-tool.js"
import { NotFound } from "../../core/kernel/errors.js"
import type { Runnable } from "../../core/runnable/schemas.js"
import { explain, text } from "./session.js"

/** A tool's arguments are always an object, so any other input travels as its one argument. */
const takesObject = ({ manifest }: Runnable) => (manifest.schema?.input?.type ?? "object") === "object"

const definitionOf = (skill: Runnable): ReadonlyArray<Tool> => {
  const input = skill.manifest.schema?.input
  const tool = {
    name: skill.tool,
    title: skill.id,
    description: skill.manifest.description || `Runs ${skill.id}.`,
    inputSchema: takesObject(skill)
      ? { ...input, type: "object" }
      : { type: "object", properties: { input }, required: ["input"] },
  }
  // A client rejects the whole list over one malformed tool.
  return isSpecType.Tool(tool) ? [tool] : []
}

export const runnableToolDefinitions = Effect.map(call("invocable", {}), (all) =>
  all.filter(({ status }) => status === "ready").flatMap(definitionOf),
)

export const findRunnable = Effect.fnUntraced(function* (tool: string) {
  // A caller who may only read is told that the scope is missing, and not that the tool is.
  const all = yield* Effect.catchTag(call("invocable", {}), "Denied", () => call("runnables", {}))
  const skill = all.find((candidate) => candidate.tool === tool)
  return (
    skill ?? (yield* new NotFound({ code: "not-found", message: `There is no tool named "${tool.slice(0, 200)}".` }))
  )
})

export const callRunnable = (skill: Runnable, given: Arguments) =>
  Effect.map(
    call("invoke", { skill: skill.id, input: takesObject(skill) ? given : given.input }),
    (result): CallToolResult => {
      const _meta = { "skillbook/traceId": result.traceId }
      if (!result.success)
        return { ...text(`${explain(result.error)} (trace ${result.traceId})`), isError: true, _meta }
      const { data = null } = result
      return {
        ...text(typeof data === "string" ? data : JSON.stringify(data)),
        ...(Predicate.isRecord(data) && { structuredContent: data }),
        _meta,
      }
    },
  )
