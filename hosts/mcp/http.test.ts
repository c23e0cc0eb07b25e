import { serve } from "@hono/node-server"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import { describe, expect, it, onTestFinished } from "vitest"
import { memoryStore } from "../../adapters/memory/store.js"
import { Client } from "../../core/app/client.js"
import { operations } from "../../core/app/operations.js"
import { clientOf } from "../../core/app/skillbook.js"
import { runnableOperations } from "../../core/runnable/operations.js"
import { openLibrary } from "../../properties/support/library.js"
import { skillText } from "../../properties/support/scratch.js"
import { nodeLayer } from "../node/layer.js"
import { allSkills, connect, protocols } from "./client.fixture.js"
import { mcpHttp } from "./http.js"

const callers = {
  "/first": { actor: { who: "first", host: "http" }, owner: "first", scopes: ["read"] },
  "/second": { actor: { who: "second", host: "http" }, owner: "second", scopes: ["read"] },
  "/blind": { actor: { who: "blind", host: "http" }, owner: "blind", scopes: ["invoke"] },
}

/** The endpoint on loopback, where the path stands for a token. */
const start = async (protocol) => {
  const store = memoryStore()
  const library = await openLibrary({ store })
  await library.create({ name: "notes", text: skillText("notes") })
  const scope = Effect.runSync(Scope.make())
  const opening = Effect.flatMap(Layer.build(nodeLayer({ host: "http", store })), (all) =>
    Effect.provide(
      Effect.provideServiceEffect(mcpHttp, Client, clientOf({ ...operations, ...runnableOperations })),
      all,
    ),
  )
  const handle = await Effect.runPromise(Scope.extend(opening, scope))
  const fetch = (request) => handle(request, callers[new URL(request.url).pathname])
  const server = await new Promise((resolve) => {
    const started = serve({ fetch, hostname: "127.0.0.1", port: 0 }, () => resolve(started))
  })
  const close = () => Effect.runPromise(Scope.close(scope, Exit.void))
  onTestFinished(() => close().then(() => void server.close()))
  const url = (path) => new URL(`http://127.0.0.1:${server.address().port}${path}`)
  return { library, close, url, as: (path) => connect(protocol, new StreamableHTTPClientTransport(url(path))) }
}

describe.each(protocols)("MCP over HTTP on %s", (protocol) => {
  it("keeps callers' threads apart", async () => {
    const { as } = await start(protocol)
    const [first, second] = [await as("/first"), await as("/second")]
    const request = { name: "notes", thread: "same" }
    expect(await first.text("load_skill", request)).toContain("Steps of notes")
    expect(await second.text("load_skill", request)).toContain("Steps of notes")
    expect(await first.text("load_skill", request)).toMatch(/already loaded/)
  })

  it("words a remedy as one of its tools, or as a command for the user", async () => {
    const { library, as } = await start(protocol)
    const { text } = await as("/first")
    expect(await text("load_skill", { name: "unheard-of" })).toContain("To see what there is, call list_skills.")
    await library.disable({ name: "notes" })
    expect(await text("load_skill", { name: "notes" })).toBe(
      'notes is disabled. The user can run "skillbook enable notes" to turn it on.',
    )
    expect(await text("list_skills")).toContain('The user can run "skillbook add SOURCE"')
  })

  it("answers that a skill outside the extension's rules is not served", async () => {
    const { library, as } = await start(protocol)
    const outside = {
      笔记: skillText("笔记"),
      nested: skillText("nested", "Steps.", "metadata: { tags: [a], version: 1 }\n"),
      numeric: "---\nname: numeric\ndescription: 42\n---\nSteps.\n",
    }
    for (const text of Object.values(outside)) await library.create({ text })
    const { extension, skills } = await allSkills((await as("/first")).client)
    expect(skills.map(({ uri }) => uri)).toEqual(["skill://notes/SKILL.md"])
    for (const name of Object.keys(outside))
      await expect(extension.get(`skill://${encodeURIComponent(name)}/SKILL.md`)).rejects.toMatchObject({
        code: -32602,
      })
  })

  it("shows nothing of the library without the read scope", async () => {
    const { client, call } = await (await start(protocol)).as("/blind")
    expect((await client.listTools()).tools).toEqual([])
    expect(await call("load_skill", { name: "notes" })).toMatchObject({ isError: true })
    await expect(client.listPrompts()).rejects.toThrow(/"read" scope/)
    await expect(client.listResources()).rejects.toThrow(/"read" scope/)
    await expect(client.readResource({ uri: "skill://notes/SKILL.md" })).rejects.toThrow(/"read" scope/)
  })

  it("tells a client that the lists changed", async () => {
    const { as, library } = await start(protocol)
    const { client, changed } = await as("/first")
    await client.listTools()
    await library.disable({ name: "notes" })
    await expect.poll(() => [...changed].sort(), { timeout: 20_000 }).toEqual(["prompts", "resources", "tools"])
  })
})

it("ends a 2025 client's stream when it shuts down", async () => {
  const { url, close } = await start()
  const headers = { accept: "text/event-stream", "mcp-protocol-version": "2025-11-25" }
  const stream = await fetch(url("/first"), { headers })
  expect(stream.headers.get("content-type")).toBe("text/event-stream")
  await close()
  await expect(stream.text()).resolves.not.toContain("data:")
})
