import * as Schema from "effect/Schema"
import { Scope } from "../grant.js"

const part = "[a-z0-9][a-z0-9._-]{0,63}"
export const namespacePattern = new RegExp(`^${part}$`)
export const idPattern = new RegExp(`^${part}/${part}(?::${part})?$`)

export const namespaceOf = (id: string): string => id.slice(0, id.indexOf("/"))

/** Chooses the editor for a skill's input, or the view of its output. */
export const Format = Schema.Literal("json", "text", "markdown", "csv", "latex", "mathml", "plotly")
export type Format = typeof Format.Type

export const JsonObject = Schema.Record({ key: Schema.String, value: Schema.Unknown })
export type JsonObject = typeof JsonObject.Type

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value)

const list = <A>(item: Schema.Schema<A>) => Schema.optionalWith(Schema.Array(item), { default: () => [] })
const format = Schema.optionalWith(Format, { default: () => "json" })

/** The contract of a runnable skill, with its defaults filled in. */
export const Manifest = Schema.Struct({
  id: Schema.Trim,
  version: Schema.Trim,
  description: Schema.optionalWith(Schema.Trim, { default: () => "" }),
  entry: Schema.Trim,
  requires: list(Schema.Trim),
  capabilities: list(Schema.Trim),
  priority: Schema.optionalWith(Schema.Finite, { default: () => 0 }),
  schema: Schema.optional(Schema.Struct({ input: Schema.optional(JsonObject) })),
  authorization: Schema.optional(
    Schema.Struct({ type: Schema.optional(Schema.Literal("oauth2")), scopes: list(Scope) }),
  ),
  input_format: format,
  output_format: format,
  output_mapping: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
})
export type Manifest = typeof Manifest.Type

export const scopesOf = (manifest: Manifest): ReadonlyArray<string> => manifest.authorization?.scopes ?? []

/** The entry as a path in the package's tree. */
export const entryPath = (entry: string): string => entry.replaceAll("\\", "/").replace(/^(\.\/)+/, "")
