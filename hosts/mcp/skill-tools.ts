import type { CallToolResult } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../core/app/client.js"
import type { Arguments, ModelTool } from "../../core/app/tools/model-tool.js"
import { listSkills, loadSkill, readSkillFile, searchSkills } from "../../core/app/tools/tools.js"
import { remedy } from "../../core/kernel/errors.js"
import { explain, text } from "./session.js"
import { mimeTypeOf, skillUri } from "./skill-uri.js"

/** A tool that leaves the library's content as it is. `rich` gives a result where MCP can do better than text. */
const mcpTool = <Output>(tool: ModelTool<Output>, rich?: (output: Output) => CallToolResult | undefined) => ({
  definition: {
    ...tool.define(),
    title: tool.title,
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  },
  call: (given: Arguments) => Effect.map(tool.call(given), (answer) => rich?.(answer.output) ?? text(answer.text)),
})

const binary = ({ name, path, encoding, content }: OutputOf<"readFile">): CallToolResult | undefined => {
  if (encoding === "utf-8") return undefined
  const mimeType = mimeTypeOf(path) ?? "application/octet-stream"
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType)
    ? { content: [{ type: "image", mimeType, data: content }] }
    : { content: [{ type: "resource", resource: { uri: skillUri(name, path), mimeType, blob: content } }] }
}

const orHowToAdd = (index: OutputOf<"index">) =>
  index.text === ""
    ? text(explain({ message: "No skills are available.", remedies: [remedy("add some", "add", { source: null })] }))
    : undefined

const loading = mcpTool(loadSkill)

export const skillTools = [
  loading,
  mcpTool(listSkills, orHowToAdd),
  mcpTool(searchSkills),
  mcpTool(readSkillFile, binary),
]

/** Claude Code cuts a tool's description here. */
const longestDescription = 2048
const whereTheRestIs = "list_skills gives the full index; search_skills finds any skill by what it does."

/** The four definitions. That of load_skill carries as much of the index as fits, so a model needs no call to see it. */
export const skillToolDefinitions = Effect.gen(function* () {
  const parts = (skills: string) => [loading.definition.description, skills, whereTheRestIs]
  const budget = longestDescription - parts("").join("\n\n").length
  const description = parts((yield* call("index", { budget })).text)
    .filter(Boolean)
    .join("\n\n")
  return skillTools.map((tool) => (tool === loading ? { ...tool.definition, description } : tool.definition))
})
