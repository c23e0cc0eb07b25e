import * as Effect from "effect/Effect"
import * as JSONSchema from "effect/JSONSchema"
import * as Record from "effect/Record"
import type { Caller } from "../../kernel/caller.js"
import type { SkillbookError } from "../../kernel/errors.js"
import { type Operation, performJson } from "../../kernel/operation.js"

export type Arguments = Readonly<Record<string, unknown>>

/** A tool as a model's API wants it described. */
export interface ToolDefinition {
  readonly name: string
  readonly description: string
  readonly inputSchema: { readonly type: "object"; readonly [keyword: string]: unknown }
}

export interface ModelTool<Output, R> {
  readonly name: string
  /** For people. */
  readonly title: string
  /** `known` are the arguments that the host fills in, which the model is then not asked for. */
  readonly define: (known?: Arguments) => ToolDefinition
  readonly call: (
    given: Arguments,
  ) => Effect.Effect<{ readonly output: Output; readonly text: string }, SkillbookError, R | Caller>
}

/** Types and what is required come from the operation's Schema; the words are for a model. */
const inputSchemaOf = (schema: JSONSchema.JsonSchema7Root, offered: Readonly<Record<string, string>>) => {
  const { properties = {}, required = [] }: Partial<JSONSchema.JsonSchema7Object> = "properties" in schema ? schema : {}
  const described = Record.map(offered, (description, key) => ({ ...properties[key], title: undefined, description }))
  return { type: "object", properties: JSON.parse(JSON.stringify(described)), required } as const
}

/** An operation as a tool for a model, the same through MCP and in an embedder's loop. */
export const modelTool = <I, O, R, IJ, OJ>(
  operation: Operation<I, O, R, IJ, OJ>,
  tool: {
    readonly name: string
    readonly title: string
    readonly description: string
    /** The inputs that a model may give, each with its description. */
    readonly offered: { readonly [Key in keyof IJ]?: string } & Readonly<Record<string, string>>
    readonly text: (output: OJ, given: Arguments) => string
  },
): ModelTool<OJ, R> => ({
  name: tool.name,
  title: tool.title,
  define: (known = {}) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(
      JSONSchema.make(operation.input),
      Record.filter(tool.offered, (_, key) => !Object.hasOwn(known, key)),
    ),
  }),
  call: (sent) => {
    // Models fill an argument that they do not need with null or "".
    const given = Record.filter(sent, (value, key) => Object.hasOwn(tool.offered, key) && value != null && value !== "")
    return Effect.map(performJson(operation, given), (output) => ({ output, text: tool.text(output, given) }))
  },
})
