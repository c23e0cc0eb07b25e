// node model-stand-in.mjs PORT SCRIPT RECORD PROGRAM [ARGS...]
// Runs an agent against a scripted model, in the agent's own network namespace, and records each request.
import { spawn } from "node:child_process"
import { appendFileSync, readFileSync } from "node:fs"
import { createServer } from "node:http"
import { text as readText } from "node:stream/consumers"

const [port, script, record, program, ...args] = process.argv.slice(2)
/** Each is `{name, input}` for a tool call or `{text}` for an answer, and may claim to have used so many `tokens`. */
const turns = JSON.parse(readFileSync(script, "utf8"))

const anthropic = ({ name, input, text, tokens }, id) => [
  {
    type: "message_start",
    message: {
      id,
      type: "message",
      role: "assistant",
      model: "stand-in",
      content: [],
      usage: { input_tokens: tokens, output_tokens: 1 },
    },
  },
  {
    type: "content_block_start",
    index: 0,
    content_block: name ? { type: "tool_use", id: `toolu_${id}`, name, input: {} } : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index: 0,
    delta: name ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
  },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
]

/** Codex reaches most tools through `exec`, whose input is JavaScript. */
const openaiCall = (input) =>
  typeof input === "string"
    ? { type: "custom_tool_call", input }
    : { type: "function_call", arguments: JSON.stringify(input) }

const openai = ({ name, namespace, input, text, tokens }, id) => [
  { type: "response.created", response: { id } },
  {
    type: "response.output_item.done",
    item: name
      ? { call_id: `call_${id}`, name, namespace, ...openaiCall(input) }
      : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] },
  },
  {
    type: "response.completed",
    response: { id, usage: { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 } },
  },
]

const gemini = ({ name, input, text, tokens }) => [
  {
    candidates: [
      {
        content: { role: "model", parts: [name ? { functionCall: { name, args: input } } : { text }] },
        finishReason: "STOP",
      },
    ],
    usageMetadata: { promptTokenCount: tokens, totalTokenCount: tokens + 1 },
  },
]

const server = createServer(async (request, response) => {
  const body = JSON.parse((await readText(request)) || "{}")
  const streams = [
    [/\/messages(?:\?|$)/, anthropic],
    [/\/responses$/, openai],
    [/:streamGenerateContent/, gemini],
  ]
  const eventsOf = streams.find(([route]) => route.test(request.url))?.[1]
  if (!eventsOf || request.method !== "POST") return response.writeHead(404).end("{}")
  // Agents also ask for titles and summaries, without tools. Those take no turn of the script.
  const isTurn = [body, ...(body.input ?? [])].some(({ tools }) => tools?.length > 0)
  appendFileSync(record, `${JSON.stringify({ isTurn, body })}\n`)
  const turn = { text: "Done.", tokens: 10, ...(isTurn && turns.shift()) }
  response.writeHead(200, { "Content-Type": "text/event-stream" })
  for (const event of eventsOf(turn, crypto.randomUUID().replaceAll("-", ""))) {
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
  }
  response.end()
})

server.listen(Number(port), "127.0.0.1", () =>
  spawn(program, args, { stdio: ["ignore", "inherit", "inherit"] }).on("close", (status) => process.exit(status ?? 1)),
)
