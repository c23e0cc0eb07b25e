import type { CallToolResult, Tool } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import { type Client, call } from "../../core/app/client.js"
import type { Arguments, ModelTool } from "../../core/app/tools/model-tool.js"
import { listSkills, loadSkill, readSkillFile, searchSkills } from "../../core/app/tools/tools.js"
import { remedy, type SkillbookError } from "../../core/kernel/errors.js"
import { descriptionsFor } from "./first-request.js"
import { cutsOutput, howToReadInParts, mayBeCut, partArgument, partOf } from "./parts.js"
import { type Asker, explain, text } from "./session.js"
import { mimeTypeOf, skillUri } from "./skill-uri.js"

interface SkillTool {
  readonly tool: ModelTool<unknown>
  readonly call: (given: Arguments, asker: Asker) => Effect.Effect<CallToolResult, SkillbookError, Client>
}

const loading: SkillTool = {
  tool: loadSkill,
  call: Effect.fnUntraced(function* (given, asker) {
    const { output, text: whole } = yield* loadSkill.call(given, { window: asker.window })
    if (!cutsOutput(asker) || !mayBeCut(whole)) return text(whole)
    const { name, entry } = yield* call("show", { name: output.name })
    return text(`${howToReadInParts(name, entry)}\n\n${whole}`)
  }),
}

const listing: SkillTool = {
  tool: listSkills,
  call: Effect.fnUntraced(function* (given, { inFolders }) {
    const except = inFolders()
    const { output } = yield* listSkills.call(given, { except })
    if (output.text !== "") return text(output.text)
    if (except.length > 0) return text("No skills are available besides those in your own folders.")
    return text(
      explain({ message: "No skills are available.", remedies: [remedy("add some", "add", { source: null })] }),
    )
  }),
}

const searching: SkillTool = {
  tool: searchSkills,
  call: (given, { inFolders }) =>
    Effect.map(searchSkills.call(given, { except: inFolders() }), (found) => text(found.text)),
}

const reading: SkillTool = {
  tool: readSkillFile,
  call: Effect.fnUntraced(function* (given, asker) {
    const { name, path, encoding, content } = (yield* readSkillFile.call(given)).output
    if (encoding === "utf-8") {
      if (given.part != null) return text(yield* partOf(content, given.part))
      return text(cutsOutput(asker) && mayBeCut(content) ? `${howToReadInParts(name, path)}\n\n${content}` : content)
    }
    const mimeType = mimeTypeOf(path) ?? "application/octet-stream"
    const result: CallToolResult = /^image\/(png|jpeg|gif|webp)$/.test(mimeType)
      ? { content: [{ type: "image", mimeType, data: content }] }
      : { content: [{ type: "resource", resource: { uri: skillUri(name, path), mimeType, blob: content } }] }
    return result
  }),
}

/** The tools that leave the library's content as it is. */
export const skillTools = [loading, listing, searching, reading]

/** Without these, Claude Code shows only a tool's name, and turns a long result into a preview. */
const _meta = { "anthropic/alwaysLoad": true, "anthropic/maxResultSizeChars": 500_000 }

export const skillToolDefinitions = (asker: Asker, inInstructions: ReadonlyArray<string>) =>
  Effect.map(descriptionsFor(asker, inInstructions), (descriptions) =>
    skillTools.map(({ tool }) => {
      const { name, description, inputSchema } = tool.define()
      const more = tool === readSkillFile && cutsOutput(asker) && { part: partArgument }
      return {
        name,
        title: tool.title,
        description: descriptions.get(name) ?? description,
        inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, ...more } },
        annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
        _meta,
      } satisfies Tool
    }),
  )
