import {
  Client,
  type GetPromptResult,
  type Prompt,
  ProtocolError,
  type VersionNegotiationMode,
} from "@modelcontextprotocol/client"
import * as Effect from "effect/Effect"
import type { Connection, PromptSession, RemotePrompt } from "../../core/conversation/prompt-servers/prompt-client.js"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { type OpenTransport, openTransport, redact } from "./transport.js"

const remotePromptOf = ({ name, description = "", arguments: declared = [] }: Prompt): RemotePrompt => ({
  name,
  description,
  arguments: declared.map(({ name, description, required = false }) => ({
    name,
    label: description ?? name,
    required,
  })),
})

const textOf = ({ messages }: GetPromptResult) =>
  messages
    .map(({ role, content }) => {
      const speaker = role === "assistant" ? "Assistant: " : ""
      if (content.type === "text") return speaker + content.text
      if (content.type === "resource" && "text" in content.resource) return speaker + content.resource.text
      return `${speaker}[${content.type === "resource_link" ? content.uri : `${content.type} left out`}]`
    })
    .join("\n\n")

const rootOf = (cause: unknown): unknown => (cause instanceof Error && cause.cause ? rootOf(cause.cause) : cause)

export const openSession = Effect.fn("openPromptSession")(function* (connection: Connection) {
  const failed = (cause: unknown, opened?: OpenTransport) => {
    const reasons = [reasonOf(cause), reasonOf(rootOf(cause)), opened?.stderrTail()]
    return new Failed({
      code: "network",
      message: redact(connection, [...new Set(reasons)].filter(Boolean).join(": ")).slice(0, 600),
    })
  }
  const connect = Effect.fnUntraced(function* (mode: VersionNegotiationMode) {
    const opened = yield* Effect.acquireRelease(
      Effect.try({ try: () => openTransport(connection), catch: (cause) => failed(cause) }),
      (opened) => Effect.promise(opened.close),
    )
    const client = new Client({ name: "skillbook", version: "1" }, { versionNegotiation: { mode } })
    const accepted = yield* Effect.tryPromise((signal) => client.connect(opened.transport, { signal })).pipe(
      Effect.as(true),
      Effect.catchAll(({ error }) =>
        mode === "legacy" && error instanceof ProtocolError ? Effect.succeed(false) : failed(error, opened),
      ),
    )
    return { client, opened, accepted }
  })

  // Some older stdio servers exit when probed for their version, so the newer protocol is tried only if the older is refused.
  const first = yield* connect(connection.transport === "http" ? "auto" : "legacy")
  const { client, opened } = first.accepted ? first : yield* connect("auto")
  const ask = <A>(request: (signal: AbortSignal) => Promise<A>) =>
    Effect.tryPromise({ try: request, catch: (cause) => failed(cause, opened) })

  return {
    list: client.getServerCapabilities()?.prompts
      ? ask(async (signal) => (await client.listPrompts(undefined, { signal })).prompts.map(remotePromptOf))
      : Effect.succeed([]),
    get: (name, values) =>
      ask(async (signal) =>
        textOf(await client.getPrompt({ name, arguments: Object.fromEntries(values) }, { signal })),
      ),
  } satisfies PromptSession
})
