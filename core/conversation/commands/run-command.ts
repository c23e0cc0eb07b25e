import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { blobOf, type Hashing, Sha256 } from "../../kernel/digest.js"
import { upTo } from "../../kernel/input-limits.js"
import { operation } from "../../kernel/operation.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { readInstructions, servedOf } from "../load/instructions.js"
import { getRemote } from "../prompt-servers/remote-prompts.js"
import { CommandRunInThread } from "../threads/events.js"
import { type Serving, serve } from "../threads/in-thread.js"
import { ThreadId } from "../threads/stream.js"
import type { Served } from "../threads/tables.js"
import { Block, fence } from "./block.js"
import { commandNamed, serverFor, skillFor } from "./commands.js"
import { CommandLine, parseCommandLine, slashCommandOf } from "./slash-command.js"
import { substitute } from "./substitute.js"
import { resolveVariables } from "./variables.js"

const Attached = Schema.Struct({ blocks: Schema.Array(Block) })

const attach = (sha256: Hashing, block: Block, skill?: Served): Serving<typeof Attached.Type> => ({
  result: { blocks: [block] },
  record: (thread) => {
    const blob = blobOf(sha256, block.text)
    const data = { thread, command: block.label, ...(skill && { skill }), text: blob.digest }
    return { facts: [CommandRunInThread.make(data)], blobs: [blob] }
  },
})

export const command = operation({
  summary: "Run a slash command, giving the context to attach to the user's message.",
  access: "read",
  input: Schema.Struct({
    line: CommandLine,
    variables: Schema.optional(upTo(4_000_000, Schema.Record({ key: Schema.String, value: Schema.String }))),
    thread: Schema.optional(ThreadId),
  }),
  output: Attached,
  errors: ["disabled", "invalid-variable", "not-found", "purged"],
  run: Effect.fn("command")(function* ({ line, variables = {}, thread }) {
    const sha256 = yield* Sha256
    const { command, rest } = parseCommandLine(line)
    const given = new Map(Object.entries(variables))

    const server = command.includes(":") && serverFor(yield* readCatalog(commandNamed(command)), command)
    if (server) {
      const text = fence(sha256, `the MCP server "${server.name}"`, yield* getRemote(server, command, rest, given))
      const block = { kind: "mcp-prompt", label: command, trust: "untrusted", text } as const
      return yield* serve(thread, () => Effect.succeed(attach(sha256, block)), selecting())
    }

    return yield* serve(
      thread,
      Effect.fnUntraced(function* (view) {
        const skill = yield* skillFor(view.catalog, command)
        const { card, body, withFiles } = yield* readInstructions(view, skill)
        const { kind, command: label } = slashCommandOf(skill, card)
        const values = yield* resolveVariables(label, card.variables, given)
        const filled = yield* substitute(body, { variables: values, rest, names: card.arguments })
        return attach(sha256, { kind, label, trust: "trusted", text: withFiles(filled) }, servedOf(skill))
      }),
      commandNamed(command),
    )
  }),
})
