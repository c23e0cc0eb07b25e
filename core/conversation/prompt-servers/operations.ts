import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { blobOf, Sha256 } from "../../kernel/digest.js"
import { Refused } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { literalSecrets } from "./connection-secrets.js"
import { decideAddServer, decideRemoveServer } from "./decide.js"
import { promptServers } from "./events.js"
import { Connection, ENVIRONMENT_REFERENCE } from "./prompt-client.js"
import { readConnection, serversOf } from "./remote-prompts.js"

const Named = Schema.Struct({ name: Schema.String })

const allServers = selecting(promptServers.all)

const problemOf = (name: string, connection: Connection) => {
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name))
    return `"${name.slice(0, 80)}" cannot name a prompt server. Use up to 64 lower-case letters, digits, hyphens and underscores.`
  const secrets = literalSecrets(connection)
  if (secrets.length > 0)
    return `There seems to be a secret in ${secrets.join(" and ")}, and the log would keep it for ever. Put it in an environment variable and write '\${NAME}' in its place, single quotes included.`
  if (connection.transport === "stdio") return connection.command.trim() ? undefined : `${name} needs a command to run.`
  const url = connection.url.replace(ENVIRONMENT_REFERENCE, "0")
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? undefined : `The address of ${name} must be an http(s) URL.`
}

export const promptServerAdd = operation({
  summary: "Add an MCP server whose prompts become /server:prompt commands.",
  // It names a program to run, or an address to call, with the host's own environment.
  access: "admin",
  input: Schema.Struct({
    name: Schema.String,
    connection: Connection,
    timeoutMs: Schema.optional(Schema.Int.pipe(Schema.between(1, 60_000))),
  }),
  output: Named,
  errors: ["invalid-input", "name-taken"],
  run: Effect.fn("promptServerAdd")(function* ({ name, connection, timeoutMs = 5_000 }) {
    const problem = problemOf(name, connection)
    if (problem) return yield* new Refused({ code: "invalid-input", message: problem })
    const blob = blobOf(yield* Sha256, JSON.stringify(connection))
    return yield* change(
      ({ catalog }) =>
        Effect.map(decideAddServer(catalog, { name, connection: blob.digest, timeoutMs }), (facts) => ({
          facts,
          blobs: [blob],
          result: { name },
        })),
      { catalog: allServers },
    )
  }),
})

export const promptServerList = operation({
  summary: "List the prompt servers, without contacting them.",
  access: "admin",
  input: Schema.Struct({}),
  output: Schema.Array(Schema.Struct({ name: Schema.String, connection: Connection, timeoutMs: Schema.Number })),
  errors: ["purged"],
  run: Effect.fn("promptServerList")(function* () {
    return yield* Effect.forEach(serversOf(yield* readCatalog(allServers)), (server) =>
      Effect.map(readConnection(server), (connection) => ({ ...server, connection })),
    )
  }),
})

export const promptServerRemove = operation({
  summary: "Remove a prompt server.",
  access: "admin",
  input: Named,
  output: Named,
  errors: ["not-found"],
  run: Effect.fn("promptServerRemove")(({ name }) =>
    change(({ catalog }) => Effect.map(decideRemoveServer(catalog, name), (facts) => ({ facts, result: { name } })), {
      catalog: allServers,
    }),
  ),
})
