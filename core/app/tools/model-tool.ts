import * as Effect from "effect/Effect"
import * as JSONSchema from "effect/JSONSchema"
import * as Record from "effect/Record"
import type * as Schema from "effect/Schema"
import type { Remedy, SkillbookError } from "../../kernel/errors.js"
import { decodeInput } from "../../kernel/operation.js"
import { type Client, call, type InputOf, type OperationName, type OutputOf } from "../client.js"

export type Arguments = Readonly<Record<string, unknown>>

/** A tool as a model's API wants it described. */
export interface ToolDefinition {
  readonly name: string
  readonly description: string
  readonly inputSchema: { readonly type: "object"; readonly properties?: object; readonly [keyword: string]: unknown }
}

export interface ModelTool<Output> {
  readonly name: string
  /** The arguments that a model may give. */
  readonly parameters: ReadonlyArray<string>
  /** The operations that it stands for in a remedy. */
  readonly operations: ReadonlyArray<string>
  /** For people. */
  readonly title: string
  /** `known` are the arguments that the host fills in, which the model is then not asked for. */
  readonly define: (known?: Arguments) => ToolDefinition
  /** `fromHost` are inputs of the operation that no model gives. */
  readonly call: (
    given: Arguments,
    fromHost?: Arguments,
  ) => Effect.Effect<{ readonly output: Output; readonly text: string }, SkillbookError, Client>
}

/** Types and what is required come from the operation's Schema; the words are for a model. */
const inputSchemaOf = (schema: JSONSchema.JsonSchema7Root, offered: Readonly<Record<string, string>>) => {
  const { properties = {}, required = [] }: Partial<JSONSchema.JsonSchema7Object> = "properties" in schema ? schema : {}
  const described = Record.map(offered, (description, key) => ({ ...properties[key], title: undefined, description }))
  return { type: "object", properties: JSON.parse(JSON.stringify(described)), required } as const
}

/** An operation as a tool for a model, the same through MCP and in an embedder's loop. */
export const modelTool = <Name extends OperationName, IJ>(
  operation: Name,
  input: Schema.Schema<InputOf<Name>, IJ>,
  tool: {
    readonly name: string
    readonly title: string
    readonly description: string
    readonly alsoFor?: ReadonlyArray<OperationName>
    /** The inputs that a model may give, each with its description. */
    readonly offered: { readonly [Key in keyof IJ]?: string } & Readonly<Record<string, string>>
    readonly text: (output: OutputOf<Name>, given: Arguments) => string
  },
): ModelTool<OutputOf<Name>> => ({
  name: tool.name,
  parameters: Object.keys(tool.offered),
  operations: [operation, ...(tool.alsoFor ?? [])],
  title: tool.title,
  define: (known = {}) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(
      JSONSchema.make(input),
      Record.filter(tool.offered, (_, key) => !Object.hasOwn(known, key)),
    ),
  }),
  call: (sent, fromHost) => {
    // Models fill an argument that they do not need with null or "".
    const given = Record.filter(sent, (value, key) => Object.hasOwn(tool.offered, key) && value != null && value !== "")
    return decodeInput(input, { ...given, ...fromHost }).pipe(
      Effect.flatMap((decoded) => call(operation, decoded)),
      Effect.map((output) => ({ output, text: tool.text(output, given) })),
    )
  },
})

/**
 * An error as a model reads it: the cause, then each remedy as a call of one of its tools, or else as something for
 * the user to do, which the host words.
 */
export const errorForModel = (
  { message, remedies = [] }: Pick<SkillbookError, "message" | "remedies">,
  tools: ReadonlyArray<ModelTool<unknown>>,
  forUser: (remedy: Remedy) => string,
): string => {
  const sentences = remedies.map((remedy) => {
    const { purpose, operation = "", input } = remedy
    const fields = Object.keys(input)
    const tool = tools.find(
      ({ operations, parameters }) => operations.includes(operation) && fields.every((key) => parameters.includes(key)),
    )
    if (!tool) return forUser(remedy)
    return `To ${purpose}, call ${tool.name}${fields.length > 0 ? ` with ${JSON.stringify(input)}` : ""}.`
  })
  return [message, ...sentences].join(" ")
}
