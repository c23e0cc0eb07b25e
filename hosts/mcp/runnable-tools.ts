import { type CallToolResult, isSpecType, type Tool } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import type { Arguments } from "../../core/conversation/tools/model-tool.js"
import { Caller, may } from "../../core/kernel/caller.js"
import { NotFound } from "../../core/kernel/errors.js"
import { perform } from "../../core/kernel/operation.js"
import { invoke, runnables } from "../../core/runnable/operations.js"
import { isJsonObject } from "../../core/runnable/package/manifest.js"
import type { Runnable } from "../../core/runnable/schemas.js"
import { text } from "./tool-result.js"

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

export const runnableToolDefinitions = Effect.gen(function* () {
  if (!may(yield* Caller, "invoke")) return []
  return (yield* runnables.run({})).filter(({ status }) => status === "ready").flatMap(definitionOf)
})

export const findRunnable = Effect.fnUntraced(function* (tool: string) {
  const skill = (yield* runnables.run({})).find((candidate) => candidate.tool === tool)
  return skill ?? (yield* new NotFound({ code: "not-found", message: `There is no tool named "${tool}".` }))
})

export const callRunnable = (skill: Runnable, given: Arguments) =>
  Effect.map(
    perform(invoke, { skill: skill.id, input: takesObject(skill) ? given : given.input }),
    (call): CallToolResult => {
      const _meta = { "skillbook/traceId": call.traceId }
      if (!call.success) return { ...text(`${call.error.message} (trace ${call.traceId})`), isError: true, _meta }
      const { data = null } = call
      return {
        ...text(typeof data === "string" ? data : JSON.stringify(data)),
        ...(isJsonObject(data) && { structuredContent: data }),
        _meta,
      }
    },
  )
