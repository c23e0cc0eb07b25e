import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Failed } from "../../kernel/errors.js"

const Texts = Schema.Record({ key: Schema.String, value: Schema.String })

/** How to reach an MCP server. Any value may hold `${NAME}`, read from the environment on connecting. */
export const Connection = Schema.Union(
  Schema.Struct({
    transport: Schema.Literal("stdio"),
    command: Schema.String,
    args: Schema.Array(Schema.String),
    env: Texts,
  }),
  Schema.Struct({ transport: Schema.Literal("http"), url: Schema.String, headers: Texts }),
)
export type Connection = typeof Connection.Type

export const ENVIRONMENT_REFERENCE = /\$\{([A-Za-z_]\w*)\}/g

export interface RemotePrompt {
  readonly name: string
  readonly description: string
  readonly arguments: ReadonlyArray<{ readonly name: string; readonly label: string; readonly required: boolean }>
}

export interface PromptSession {
  readonly list: Effect.Effect<ReadonlyArray<RemotePrompt>, Failed>
  /** The text of the prompt's messages. */
  readonly get: (name: string, values: ReadonlyMap<string, string>) => Effect.Effect<string, Failed>
}

/** Talks to other MCP servers. The session lasts as long as `use`, and interrupting it ends the connection at once. */
export class PromptClient extends Context.Tag("skillbook/PromptClient")<
  PromptClient,
  {
    readonly session: <A, E, R>(
      connection: Connection,
      use: (session: PromptSession) => Effect.Effect<A, E, R>,
    ) => Effect.Effect<A, E | Failed, R>
  }
>() {}

export const noPromptClient: PromptClient["Type"] = {
  session: () => new Failed({ code: "unsupported", message: "this host has no MCP client" }),
}
