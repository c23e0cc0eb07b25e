// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are references to the environment
import { once } from "node:events"
import { createServer } from "node:net"
import { join } from "node:path"
import { serve } from "@hono/node-server"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { afterEach, expect, it, onTestFinished, vi } from "vitest"
import { PromptClient } from "../../core/conversation/prompt-servers/prompt-client.js"
import { freePort } from "../../properties/support/free-port.js"
import { scratch } from "../../properties/support/scratch.js"
import { mcpPromptClient } from "./client.js"
import { promptServerScript } from "./prompt-server.fixture.js"

const script = promptServerScript()
const node = (args, env = {}) => ({ transport: "stdio", command: process.execPath, args, env })
const greet = (connection) =>
  Effect.flatMap(PromptClient, (client) =>
    client.session(connection, ({ list, get }) => Effect.all([list, get("greet", new Map([["who", "Ada"]]))])),
  ).pipe(Effect.provideService(PromptClient, mcpPromptClient))
const failure = async (connection) => (await Effect.runPromise(Effect.flip(greet(connection)))).message

const listen = async (fetch) => {
  const server = serve({ fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false })
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, "listening")
  return `http://127.0.0.1:${server.address().port}/mcp`
}

afterEach(() => vi.unstubAllEnvs())

it.each(["serve", "reject"])(
  "lists and gets prompts over stdio from a server that will %s the 2025 protocol",
  async (legacy) => {
    vi.stubEnv("WORD", "Hi")
    expect(await Effect.runPromise(greet(node([script, "stdio", legacy], { GREETING: "${WORD}" })))).toEqual([
      [{ name: "greet", description: "Greets someone", arguments: [{ name: "who", label: "who", required: true }] }],
      "Hi Ada",
    ])
  },
)

it("gives a server no environment that it was not told of", async () => {
  vi.stubEnv("GREETING", "Leaked")
  expect((await Effect.runPromise(greet(node([script, "stdio"]))))[1]).toBe("Hello Ada")
})

it("sends headers from the environment over HTTP, and keeps them out of errors", async () => {
  const handler = (await import(script)).handler()
  const url = await listen((request) => {
    const given = request.headers.get("authorization")
    return given === "Bearer right" ? handler.fetch(request) : new Response(`bad: ${given}`, { status: 400 })
  })
  const connection = { transport: "http", url, headers: { Authorization: "Bearer ${DOCS_TOKEN}" } }
  expect(await failure(connection)).toContain("DOCS_TOKEN is not set")
  vi.stubEnv("DOCS_TOKEN", "wrong-one")
  expect(await failure(connection)).toContain("bad: Bearer ${DOCS_TOKEN}")
  vi.stubEnv("DOCS_TOKEN", "right")
  expect((await Effect.runPromise(greet(connection)))[1]).toBe("Hello Ada")
})

it("stops reading an endless answer", async () => {
  const endless = () => new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536).fill(32)) })
  const url = await listen(() => new Response(endless(), { headers: { "content-type": "application/json" } }))
  expect(await failure({ transport: "http", url, headers: {} })).toContain("8 MiB")
})

it("says why a server did not start", async () => {
  expect(await failure({ ...node([]), command: join(scratch(), "absent") })).toContain("ENOENT")
  expect(await failure(node(["-e", "console.error('no config'); process.exit(1)"]))).toContain("no config")
  const thrown = await failure(node(["-e", "throw new Error(['no', 'key'].join(' '))"]))
  expect([thrown.includes("Error: no key"), thrown.includes(" at ")]).toEqual([true, false])
  const url = `http://127.0.0.1:${await freePort()}/mcp`
  expect(await failure({ transport: "http", url, headers: {} })).toContain("ECONNREFUSED")
})

it("ends a server that hangs behind a launcher and ignores SIGTERM", async () => {
  const server = createServer().listen(0, "127.0.0.1")
  onTestFinished(() => void server.close())
  await once(server, "listening")
  const hang = `process.on("SIGTERM", () => {}); net.connect(${server.address().port}, "127.0.0.1")`
  const launcher = `child_process.spawnSync(process.execPath, ["-e", process.argv[1]], { stdio: "inherit" })`
  const fiber = Effect.runFork(greet(node(["-e", launcher, hang])))
  const [lifeline] = await once(server, "connection")
  await Effect.runPromise(Fiber.interrupt(fiber))
  await expect.poll(() => lifeline.resume().destroyed, { timeout: 10_000 }).toBe(true)
})

it("stops reading a server that floods its output", async () => {
  expect(await failure(node(["-e", "process.stdout.write('x'.repeat(9e6)); process.stdin.resume()"]))).toContain(
    "too long",
  )
})

it("starts nothing from inside a prompt server", async () => {
  vi.stubEnv("SKILLBOOK_IS_PROMPT_SERVER", "1")
  expect(await failure(node([script, "stdio"]))).toContain("of its own")
})
