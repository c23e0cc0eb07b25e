import * as JSONSchema from "effect/JSONSchema"
import type * as Schema from "effect/Schema"
import { RestoreLine } from "../../adapters/http-client/backups.js"
import { WhoAmI } from "../../adapters/http-client/request.js"
import { homeOperations } from "../../core/app/home-operations.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { ErrorBody } from "./errors.js"

const documentOf = (version: string) => {
  const schemas: Record<string, JSONSchema.JsonSchema7> = {}
  const schemaOf = (schema: Schema.Schema.Any) =>
    JSONSchema.fromAST(schema.ast, {
      definitions: schemas,
      definitionPath: "#/components/schemas/",
      target: "openApi3.1",
    })
  const json = (schema: Schema.Schema.Any) => ({ "application/json": { schema: schemaOf(schema) } })
  const responses = (content: object, codes: ReadonlyArray<string> = []) => ({
    200: { description: "Done", content },
    default: {
      description: ["Not done, and why", ...(codes.length > 0 ? [`Its own codes: ${codes.join(", ")}`] : [])].join(
        ". ",
      ),
      content: json(ErrorBody),
    },
  })
  const parameters = (input: Schema.Schema.Any) => {
    const object = schemaOf(input)
    if (!("properties" in object)) return []
    return Object.entries(object.properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: object.required.includes(name),
      schema,
    }))
  }
  const reading = (operationId: string, summary: string, content: object) => ({
    get: { operationId, summary, responses: responses(content) },
  })

  const bytes = { "application/octet-stream": {} }

  const operations = Object.entries({ ...servedOperations, ...homeOperations }).map(
    ([name, { summary, access, input, output, errors }]) => {
      const common = { summary, security: [{ token: [access] }], responses: responses(json(output), errors) }
      const post = { operationId: name, ...common, requestBody: { content: json(input) } }
      const get =
        access === "read" ? { operationId: `${name}ByQuery`, ...common, parameters: parameters(input) } : undefined
      return [`/api/v1/${name}`, { post, get }]
    },
  )

  return {
    openapi: "3.1.0",
    info: { title: "Skillbook", version },
    security: [{ token: [] }],
    paths: {
      ...Object.fromEntries(operations),
      "/api/v1/whoami": reading("whoami", "Say whom the token names and what it allows", json(WhoAmI)),
      "/api/v1/backup-file": {
        ...reading("downloadBackup", "Stream the whole library as one file", bytes),
        put: {
          operationId: "uploadBackup",
          summary: "Fill an empty library from a backup of any size",
          requestBody: { content: bytes },
          responses: responses({ "application/x-ndjson": { schema: schemaOf(RestoreLine) } }),
        },
      },
      "/api/v1/changes": reading("changes", 'Send a "change" event with the position now and whenever the log grows', {
        "text/event-stream": { schema: { type: "string" } },
      }),
    },
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer", bearerFormat: "JWT" } } },
  }
}

/**
 * Describes the operations, as JSON, from the same Schemas that decode and encode them.
 * Effect repeats one `$id` wherever a type recurs, which validators refuse.
 */
export const openApi = (version: string): string =>
  JSON.stringify(documentOf(version), (key, value) => (key === "$id" ? undefined : value))
