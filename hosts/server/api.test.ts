import { once } from "node:events"
import { request } from "node:http"
import { Ajv2020 } from "ajv/dist/2020.js"
import { describe, expect, it } from "vitest"
import { operations } from "../../core/app/operations.js"
import { skillText } from "../../properties/support/scratch.js"
import { positionsOf, served } from "./server.fixture.js"

const server = await served(["--max-body", "1"])
const { me, user } = server
await me.call("create", { text: skillText("007").replace("name: 007", 'name: "007"') })

/** fetch would put the real Host back. */
const statusWith = (headers) =>
  new Promise((resolve) => {
    const all = { Authorization: `Bearer ${server.token}`, ...headers }
    request(`${server.url}/api/v1/list`, { headers: all }, (response) => resolve(response.resume().statusCode)).end()
  })

describe("operations over HTTP", () => {
  it("answer as the command line does", async () => {
    expect(await me.call("list")).toEqual(await user.json(["list"]))
  })

  it("read their input from a query, by its types", async () => {
    const get = async (query) => (await me.request(`/api/v1/${query}`)).json()
    expect((await get("show?name=007")).name).toBe("007")
    expect(await get("list?at=0")).toEqual([])
    expect(await get("log/?limit=1")).toHaveLength(1)
  })

  it("change nothing by GET", async () => {
    const response = await me.request("/api/v1/remove?name=007")
    expect([response.status, response.headers.get("Allow")]).toEqual([405, "POST"])
    expect((await me.post("show", { name: "007" })).status).toBe(200)
  })

  it.each([
    ["show", { name: "008" }, 404, "not-found", '"007"'],
    ["show", { name: 7 }, 400, "usage", "name"],
    ["show", { name: "007", nmae: 1 }, 400, "usage", "nmae"],
    ["list", null, 400, "usage", "input"],
    ["lsit", {}, 404, "not-found", '"list"'],
    ["constructor", {}, 404, "not-found", "no operation"],
    ["create", { text: skillText('"007"') }, 409, "name-taken", "007"],
    ["create", { text: "x".repeat(1_100_000) }, 413, "too-large", "a higher limit"],
  ])("refuse a wrong call of %s (%#)", async (name, input, status, code, words) => {
    expect(await me.post(name, input)).toMatchObject({
      status,
      body: { error: { code, message: expect.stringContaining(words) } },
    })
  })

  it("take JSON saved with a byte order mark, and name JSON that is broken", async () => {
    const post = (body) => me.request("/api/v1/show", { method: "POST", body })
    expect((await post('\ufeff{"name": "007"}\r\n')).status).toBe(200)
    expect((await (await post("{name")).json()).error.message).toContain("not JSON")
  })

  it("bound a body of unstated length", async () => {
    const body = new Blob([new Uint8Array(1_100_000)]).stream()
    expect((await me.request("/api/v1/create", { method: "POST", body, duplex: "half" })).status).toBe(413)
  })

  it("are all in the OpenAPI document, whose schemas fit real answers", async () => {
    const document = await (await me.request("/api/v1/openapi.json")).json()
    expect(Object.keys(document.paths)).toEqual(
      expect.arrayContaining([...Object.keys(operations), "invoke", "reload"].map((name) => `/api/v1/${name}`)),
    )
    const fits = (path, answer) => {
      const { schema } = document.paths[`/api/v1/${path}`].post.responses[200].content["application/json"]
      return new Ajv2020({ strict: false }).validate({ ...schema, components: document.components }, answer)
    }
    expect(fits("list", await me.call("list"))).toBe(true)
    expect(fits("show", await me.call("show", { name: "007" }))).toBe(true)
    expect(fits("show", { name: "007" })).toBe(false)
    expect(JSON.stringify(document)).not.toContain('"$id"')
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"(.*?)"/g)]
    expect(references).not.toEqual([])
    for (const [, name] of references) {
      expect(document.components.schemas).toHaveProperty([name.replace("#/components/schemas/", "")])
    }
  })
})

describe("the server", () => {
  it.each([
    "/api/v1/list",
    "/api/v1/openapi.json",
    "/api/v1/changes",
    "/api/v1/invoke/",
    "/mcp",
    "/mcp/",
    "/%61pi/v1/list",
  ])("wants a token for %s", async (path) => {
    const response = await server.as().request(path)
    expect([response.status, (await response.json()).error.code]).toEqual([401, "unauthenticated"])
    expect(response.headers.get("WWW-Authenticate")).toMatch(/^Bearer/)
  })

  it.each(["GET", "HEAD"])("answers %s /health to anyone", async (method) => {
    expect((await server.as().request("/health", { method })).status).toBe(200)
  })

  it("answers only to its own names and pages", async () => {
    const { port } = new URL(server.url)
    expect(await statusWith({ Host: `localhost:${port}`, Origin: `http://localhost:${port}` })).toBe(200)
    for (const Host of ["other.example", `localhost.other.example:${port}`])
      expect(await statusWith({ Host })).toBe(403)
    for (const Origin of ["https://other.example", "null", "http://127.0.0.1:1"])
      expect(await statusWith({ Origin })).toBe(403)
  })

  it("prints a link that signs the browser in", () => {
    expect(server.signIn).toBe(`${server.url}/#token=${server.token}`)
  })

  it("announces another process's change", async () => {
    const positions = positionsOf(await me.request("/api/v1/changes"))
    const { value: before } = await positions.next()
    await user.json(["disable", "007"])
    expect((await positions.next()).value).toBe(before + 1)
    await positions.return()
  })

  it("logs each request as JSON, without its token or query", async () => {
    const id = (await me.request("/api/v1/show?name=private-words")).headers.get("X-Request-Id")
    await expect
      .poll(() => server.logs.map((line) => JSON.parse(line)).find(({ requestId }) => requestId === id))
      .toMatchObject({ level: "info", method: "GET", path: "/api/v1/show", status: 404, code: "not-found" })
    expect(server.logs.join()).not.toMatch(new RegExp(`private-words|${server.token}`))
  })

  it("names a port that is in use", async () => {
    const { port } = new URL(server.url)
    expect(await user.run(["serve"], { env: { SKILLS_RUNTIME_PORT: port } })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Port ${port} of 127.0.0.1 is in use`),
    })
  })

  it("finishes a request under way when told to stop, and ends its streams", async () => {
    const leaving = await served()
    const positions = positionsOf(await leaving.me.request("/api/v1/changes"))
    await positions.next()
    const headers = { Authorization: `Bearer ${leaving.token}`, Expect: "100-continue" }
    const slow = request(`${leaving.url}/api/v1/create`, { method: "POST", headers })
    await once(slow, "continue")
    const stopped = leaving.stop()
    expect((await positions.next()).done).toBe(true)
    const [response] = await once(slow.end(JSON.stringify({ text: skillText("late") })), "response")
    expect([response.resume().statusCode, await stopped]).toEqual([200, 0])
    expect(await leaving.user.json(["list"])).toMatchObject([{ name: "late" }])
  })
})
