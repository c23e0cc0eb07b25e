import { setTimeout } from "node:timers/promises"
import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client"
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio"
import { type Connection, ENVIRONMENT_REFERENCE } from "../../core/conversation/prompt-servers/prompt-client.js"
import { ChildTransport } from "./child-transport.js"

const MAX_RESPONSE_BYTES = 8 * 1024 * 1024
/** Set for the servers that are started here. A library that lists itself would otherwise start copies without end. */
const NESTED = "SKILLBOOK_IS_PROMPT_SERVER"

const STACK_FRAME = /^ +at .*\n/gm

export interface OpenTransport {
  readonly transport: Transport
  readonly close: () => Promise<void>
  /** The end of what the server wrote to stderr. */
  readonly stderrTail: () => string
}

const expand = (text: string) =>
  text.replace(ENVIRONMENT_REFERENCE, (_, name: string) => {
    const value = process.env[name]
    if (typeof value !== "string") throw new Error(`the environment variable ${name} is not set`)
    return value
  })

const expandAll = (texts: Readonly<Record<string, string>>) =>
  Object.fromEntries(Object.entries(texts).map(([name, value]) => [name, expand(value)]))

/** Puts back the references to any secrets that an error repeats. */
export const redact = (connection: Connection, text: string) =>
  [...JSON.stringify(connection).matchAll(ENVIRONMENT_REFERENCE)].reduce((clean, [reference, name = ""]) => {
    const value = process.env[name]
    return value ? clean.split(value).join(reference) : clean
  }, text)

const boundedFetch = async (url: string | URL, init?: RequestInit) => {
  const response = await fetch(url, init)
  let received = 0
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) => {
      received += chunk.length
      if (received > MAX_RESPONSE_BYTES) stream.error(new Error("its answer is over 8 MiB"))
      else stream.enqueue(chunk)
    },
  })
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response
}

export const openTransport = (connection: Connection): OpenTransport => {
  if (connection.transport === "http") {
    const options = { requestInit: { headers: expandAll(connection.headers) }, fetch: boundedFetch }
    const transport = new StreamableHTTPClientTransport(new URL(expand(connection.url)), options)
    const close = async () => {
      // A server that keeps sessions is told that this one is over, but is not waited for long.
      await Promise.race([transport.terminateSession().catch(() => {}), setTimeout(250, undefined, { ref: false })])
      await transport.close()
    }
    return { transport, close, stderrTail: () => "" }
  }
  if (process.env[NESTED]) throw new Error("a prompt server does not start prompt servers of its own")
  const transport = new ChildTransport({
    command: expand(connection.command),
    args: connection.args.map(expand),
    env: { ...getDefaultEnvironment(), ...expandAll(connection.env), [NESTED]: "1" },
    maxBufferSize: MAX_RESPONSE_BYTES,
  })
  const stderrTail = () => redact(connection, transport.stderr).replace(STACK_FRAME, "").trim().slice(-300)
  return { transport, close: () => transport.close(), stderrTail }
}
