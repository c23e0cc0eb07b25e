import { type Command, InvalidArgumentError } from "commander"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import type { Connection } from "../../../core/conversation/prompt-servers/prompt-client.js"
import { Misused } from "../../../core/kernel/errors.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { type Pairs, pairs } from "../pairs.js"
import { table } from "../table.js"

interface AddOptions {
  readonly url?: string
  readonly env?: Pairs
  readonly header?: Pairs
  readonly timeout?: number
}

/** A bare NAME passes that variable on. */
const variables = (text: string, earlier?: Pairs) =>
  pairs("=")(text.includes("=") ? text : `${text}=\${${text}}`, earlier)

const milliseconds = (seconds: string) => {
  if (Number(seconds) > 0 && Number(seconds) <= 60) return Math.ceil(Number(seconds) * 1000)
  throw new InvalidArgumentError("It must be a number of seconds, up to 60.")
}

const connectionOf = (words: ReadonlyArray<string>, options: AddOptions): Effect.Effect<Connection, Misused> => {
  const { env = [], header = [] } = options
  const [command = "", ...args] = options.url ? [options.url, ...words] : words
  const remote = options.url !== undefined || /^https?:\/\//i.test(command)
  if (command === "" || (remote ? args.length + env.length : header.length) > 0) {
    const message = "Give either a URL, with any --header, or -- and then a command, with any --env before it."
    return new Misused({ code: "usage", message })
  }
  return Effect.succeed(
    remote
      ? {
          transport: "http",
          url: command,
          headers: Object.fromEntries(header.map(([name, value]) => [name, value.trim()])),
        }
      : { transport: "stdio", command, args, env: Object.fromEntries(env) },
  )
}

const targetOf = (connection: Connection) =>
  connection.transport === "http" ? connection.url : [connection.command, ...connection.args].join(" ")

export const registerPromptServer = (program: Command, cli: Cli): void => {
  const server = program
    .command("prompt-server")
    .description("use other MCP servers' prompts as /server:prompt commands")
    .addHelpText(
      "after",
      examples("prompt-server add docs https://mcp.example.com/mcp", "command /docs:summarize", "prompt-server list"),
    )

  server
    .command("add <name> [url-or-command...]")
    .description("add a server by its URL, or by the command that starts it")
    .option("--url <url>", "the address of a server that speaks HTTP")
    .option("--header <name:value>", "a header to send; may repeat", pairs(":"))
    .option("--env <name[=value]>", "a variable for the command, by default with its value here; may repeat", variables)
    .option("--timeout <seconds>", "how long to wait for it (default: 5, at most 60)", milliseconds)
    .addHelpText(
      "after",
      examples(
        `prompt-server add docs https://mcp.example.com/mcp --header 'Authorization: Bearer \${DOCS_TOKEN}'`,
        "prompt-server add notes --env NOTES_TOKEN -- node /opt/notes/server.js --stdio",
      ),
    )
    .action((name: string, words: ReadonlyArray<string>, options: AddOptions) =>
      cli.run(
        Effect.flatMap(connectionOf(words, options), (connection) =>
          call("promptServerAdd", { name, connection, timeoutMs: options.timeout }),
        ),
        ({ name }) => `Added the prompt server ${name}. "skillbook commands" connects to it and lists its prompts.`,
      ),
    )

  server
    .command("list")
    .description("list the prompt servers, without contacting them")
    .action(() =>
      cli.run(call("promptServerList", {}), (servers) => {
        if (servers.length === 0) return 'There are no prompt servers. Add one with "skillbook prompt-server add".'
        const rows = servers.map(({ name, connection, timeoutMs }) => [
          name,
          connection.transport,
          `${timeoutMs / 1000} s`,
          targetOf(connection),
        ])
        return table(["name", "transport", "limit", "server"], rows)
      }),
    )

  server
    .command("remove <name>")
    .description("remove a prompt server")
    .action((name: string) =>
      cli.run(call("promptServerRemove", { name }), ({ name }) => `Removed the prompt server ${name}.`),
    )
}
