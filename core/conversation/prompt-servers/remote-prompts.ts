import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readBlob } from "../../catalog/content.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Failed, NotFound, Refused, remedy } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { SlashCommand } from "../commands/slash-command.js"
import { splitArguments } from "../commands/substitute.js"
import { resolveVariables } from "../commands/variables.js"
import type { PromptServer } from "./events.js"
import { promptServers } from "./events.js"
import { Connection, PromptClient, type PromptSession, type RemotePrompt } from "./prompt-client.js"

const MAX_PROMPT = 1024 * 1024

export const serversOf = (catalog: Catalog) =>
  [...catalog.all(promptServers).values()].sort((a, b) => (a.name < b.name ? -1 : 1))

export const readConnection = ({ name, connection }: PromptServer) =>
  Effect.map(readBlob(connection, `the prompt server ${name}`), (bytes) =>
    Schema.decodeSync(Schema.parseJson(Connection))(textOf(bytes)),
  )

/** One time limit covers starting the server, connecting and every request. */
const withServer = <A, E, R>(server: PromptServer, use: (session: PromptSession) => Effect.Effect<A, E, R>) =>
  Effect.gen(function* () {
    return yield* (yield* PromptClient).session(yield* readConnection(server), use)
  }).pipe(
    Effect.timeoutFail({
      duration: server.timeoutMs,
      onTimeout: () => new Failed({ code: "timeout", message: `no answer in ${server.timeoutMs / 1000} s` }),
    }),
    Effect.mapError((error) =>
      error instanceof Failed
        ? new Failed({
            code: error.code,
            message: `The prompt server ${server.name} failed: ${error.message.replace(/\.$/, "")}.`,
            facts: { server: server.name },
            remedies: error.remedies ?? [remedy("see how it is set up", "promptServerList")],
          })
        : error,
    ),
  )

const commandOf = (server: PromptServer, prompt: RemotePrompt): SlashCommand => {
  // A command ends at the first space, and a server may put anything in a name.
  const name = `${server.name}:${prompt.name.normalize().replace(/[\s\p{Cc}]+/gu, "-")}`
  return {
    command: `/${name}`,
    name,
    kind: "mcp-prompt",
    origin: server.name,
    description: prompt.description,
    variables: prompt.arguments.map(({ name, label, required }) => ({ key: name, label, type: "text", required })),
  }
}

export const listRemote = (server: PromptServer) =>
  withServer(server, ({ list }) => Effect.map(list, (prompts) => prompts.map((prompt) => commandOf(server, prompt))))

const findPrompt = Effect.fnUntraced(function* (server: PromptServer, session: PromptSession, command: string) {
  const offered = (yield* session.list).map((prompt) => ({ prompt, ...commandOf(server, prompt) }))
  const found = offered.find((one) => one.command === command)
  if (found) return found
  const hint = didYouMean(
    command,
    offered.map((one) => one.command),
  )
  return yield* new NotFound({
    code: "not-found",
    message: `The prompt server ${server.name} has no ${command.slice(0, 120)}.${hint}`,
    facts: { server: server.name, command: command.slice(0, 120) },
    remedies: hint ? undefined : [remedy("see its prompts", "commands")],
  })
})

export const describeRemote = (server: PromptServer, command: string) =>
  withServer(server, (session) =>
    Effect.map(findPrompt(server, session, command), ({ prompt }) => commandOf(server, prompt)),
  )

/** The rest of the line fills, in order, the arguments that were not given by name. The last takes what is left. */
const withPositional = (keys: ReadonlyArray<string>, given: ReadonlyMap<string, string>, rest: string) => {
  const open = keys.filter((key) => !given.has(key))
  const words = splitArguments(rest)
  const filled = open.map(
    (key, at) => [key, words.slice(at, at === open.length - 1 ? undefined : at + 1).join(" ")] as const,
  )
  return new Map([...given, ...filled])
}

/** The text of a prompt. The server is sent the arguments that it declares, and nothing else. */
export const getRemote = (server: PromptServer, command: string, rest: string, given: ReadonlyMap<string, string>) =>
  withServer(
    server,
    Effect.fnUntraced(function* (session) {
      const { prompt, variables } = yield* findPrompt(server, session, command)
      const keys = variables.map(({ key }) => key)
      const values = yield* resolveVariables(command, variables, withPositional(keys, given, rest))
      const text = yield* session.get(
        prompt.name,
        new Map([...values].filter(([key, value]) => value && keys.includes(key))),
      )
      if (text.length <= MAX_PROMPT) return text
      return yield* new Refused({
        code: "too-large",
        message: `${command} gave over 1 MiB of text, too much to attach.`,
      })
    }),
  )
