import type { Prompt, PromptArgument, Server } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import { call } from "../../core/app/client.js"
import type { Variable } from "../../core/catalog/skill/card.js"
import type { SlashCommand } from "../../core/conversation/commands/slash-command.js"
import { oneLine } from "../../core/conversation/index/skill-index.js"
import { NotFound } from "../../core/kernel/errors.js"
import { answer, askerOf, ifFound, type Session, threadOf } from "./session.js"

/** The argument that stands for the rest of the line. */
const REST = "arguments"

const formats = { text: "", select: "", date: "YYYY-MM-DD", url: "an http(s) URL" }

const argumentOf = (variable: Variable): PromptArgument => {
  const hints = [
    variable.options?.join(" | ") || formats[variable.type],
    variable.default && `default ${variable.default}`,
  ]
  const hint = hints.filter(Boolean).join("; ")
  return {
    name: variable.key,
    description: hint ? `${variable.label} (${hint})` : variable.label,
    required: variable.required && variable.default === undefined,
  }
}

const declaresRest = ({ variables }: SlashCommand) => variables.some(({ key }) => key === REST)

const promptOf = (listed: SlashCommand): Prompt => {
  const { variables, argumentHint, kind } = listed
  const takesRest = kind !== "mcp-prompt" && !declaresRest(listed) && (variables.length === 0 || argumentHint)
  const rest = { name: REST, description: argumentHint ?? "What to apply it to", required: false }
  return {
    name: listed.command.slice(1),
    description: oneLine(listed.description),
    arguments: [...variables.map(argumentOf), ...(takesRest ? [rest] : [])],
  }
}

/** The library's own command of that name, which may be `plugin:name`. No prompt server is asked. */
const findLocal = (name: string) => ifFound(call("commandShow", { line: `/${name}`, remote: false }))

const getPrompt = Effect.fnUntraced(function* (
  name: string,
  given: Record<string, string>,
  thread: string | undefined,
) {
  if (/\s/.test(name)) return yield* new NotFound({ code: "not-found", message: `There is no prompt named "${name}".` })
  const local = yield* findLocal(name)
  const { [REST]: rest = "", ...others } = given
  const input =
    local && !declaresRest(local)
      ? { line: `/${name} ${rest}`, variables: others }
      : { line: `/${name}`, variables: given }
  const { blocks } = yield* call("command", { ...input, thread })
  return {
    description: local?.description,
    messages: blocks.map(({ text }) => ({ role: "user", content: { type: "text", text } }) as const),
  }
})

const completeOption = Effect.fnUntraced(function* (name: string, typed: { name: string; value: string }) {
  const local = yield* findLocal(name)
  const options = local?.variables.find(({ key }) => key === typed.name)?.options ?? []
  return options.filter((option) => option.toLowerCase().startsWith(typed.value.toLowerCase())).slice(0, 100)
})

export const servePrompts = (server: Server, session: Session): void => {
  server.setRequestHandler("prompts/list", async (_, context) => {
    const { agent, inFolders } = askerOf(session, server, context)
    // Libraries that name each other as prompt servers would otherwise ask each other without end.
    const { commands } = await answer(session, context, call("commands", { remote: agent !== "skillbook" }))
    const own = new Set(inFolders())
    const isOwn = ({ kind, name, origin }: SlashCommand) =>
      (kind === "skill" && own.has(name)) || own.has(`${origin}:${name}`)
    return { prompts: commands.filter((command) => !isOwn(command)).map(promptOf) }
  })
  server.setRequestHandler("prompts/get", ({ params }, context) =>
    answer(session, context, getPrompt(params.name, params.arguments ?? {}, threadOf(session, context))),
  )
  server.setRequestHandler("completion/complete", async ({ params: { ref, argument } }, context) => ({
    completion: {
      values: ref.type === "ref/prompt" ? await answer(session, context, completeOption(ref.name, argument)) : [],
    },
  }))
}
