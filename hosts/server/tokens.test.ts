import { once } from "node:events"
import { readdirSync, readFileSync, statSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { decodeJwt, exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose"
import { afterAll, describe, expect, it } from "vitest"
import { newUser } from "../../properties/support/cli.js"
import { skillText } from "../../properties/support/scratch.js"
import { positionsOf, served } from "./server.fixture.js"

const issuerKeys = await generateKeyPair("RS256")
const jwk = await exportJWK(issuerKeys.publicKey)
const issuerServer = createServer((request, response) =>
  response.end(JSON.stringify(request.url === "/keys" ? { keys: [jwk] } : { jwks_uri: `${issuer}/keys` })),
).listen(0, "127.0.0.1")
await once(issuerServer, "listening")
afterAll(() => void issuerServer.close())
const issuer = `http://127.0.0.1:${issuerServer.address().port}`

const server = await served(["--oauth-issuer", issuer, "--oauth-audience", "skills"])
const { me, user } = server
const statusFor = async (token, operation = "list", input = {}) =>
  (await server.as(token).post(operation, input)).status

describe("a created token", () => {
  it("allows what its scopes say and no more", async () => {
    const reader = await server.guest("reader", "read", "media:read")
    expect((await reader.post("list")).status).toBe(200)
    expect(await reader.post("create", { text: skillText("a") })).toMatchObject({
      status: 403,
      body: { error: { code: "forbidden", message: expect.stringContaining('"write"') } },
    })
    const writer = await server.guest("writer", "write", "invoke")
    expect((await writer.post("createToken", { name: "more", scopes: ["admin"] })).status).toBe(403)
    for (const path of ["/api/v1/list", "/api/v1/changes", "/.well-known/agent-skills/index.json"]) {
      expect((await writer.request(path)).status).toBe(403)
    }
    expect(await (await reader.request("/api/v1/whoami")).json()).toEqual({
      name: "reader",
      scopes: ["read", "media:read"],
    })
  })

  it("names its holder in the log, and is itself stored nowhere", async () => {
    const { stdout } = await user.run(["token", "create", "build bot", "--scope", "read, write"])
    await server.as(stdout.trim()).call("create", { text: skillText("b") })
    expect((await me.call("log", { limit: 1 }))[0].actor).toEqual({ who: "build bot", host: "http" })
    const home = user.env.SKILLBOOK_HOME
    const signature = stdout.trim().split(".")[2]
    expect(readdirSync(home).filter((name) => readFileSync(join(home, name)).includes(signature))).toEqual([])
  })

  it("stops working when revoked, its open stream too, and no undo brings it back", async () => {
    const leaver = await server.guest("leaver", "read")
    const positions = positionsOf(await leaver.request("/api/v1/changes"))
    await positions.next()
    await user.json(["token", "revoke", "leaver"])
    expect((await positions.next()).done).toBe(true)
    const [{ position }] = await me.call("log", { limit: 1 })
    expect((await me.post("undo", { position })).body.error).toMatchObject({
      code: "cannot-undo",
      remedies: [{ operation: "createToken" }],
    })
    expect(await leaver.post("list")).toMatchObject({
      status: 401,
      body: { error: { message: expect.stringContaining("revoked") } },
    })
    expect(await user.json(["token", "list"])).toContainEqual(
      expect.objectContaining({ name: "leaver", status: "revoked" }),
    )
  })

  it("expires", async () => {
    const { token } = await me.call("createToken", { name: "brief", expiresIn: "1s" })
    await expect
      .poll(async () => (await server.as(token).post("list")).body.error?.message, { timeout: 5000, interval: 200 })
      .toContain("expired")
  })

  it("is refused with other claims, another signature or none, also after the real one was seen", async () => {
    const { token } = await me.call("createToken", { name: "honest" })
    expect(await statusFor(token)).toBe(200)
    const claims = { ...decodeJwt(token), scope: "admin" }
    const [header, , signature] = token.split(".")
    const { privateKey } = await generateKeyPair("ES256")
    for (const changed of [
      [header, Buffer.from(JSON.stringify(claims)).toString("base64url"), signature].join("."),
      await new SignJWT(claims).setProtectedHeader({ alg: "ES256" }).sign(privateKey),
      new UnsecuredJWT(claims).encode(),
      new UnsecuredJWT(decodeJwt(server.token)).encode(),
      "not-a-jwt",
    ]) {
      expect(await statusFor(changed)).toBe(401)
    }
  })

  it.each([
    [["create", " "], 2, "name"],
    [["create", "x", "--expires-in", "soon"], 2, "90d"],
    [["revoke", "raeder"], 1, 'Did you mean "reader"'],
  ])("explains a wrong token %s", async (args, status, words) => {
    expect(await user.run(["token", ...args])).toMatchObject({ status, stderr: expect.stringContaining(words) })
  })
})

describe("the local token", () => {
  it("is the same each time, is private, and is no other library's", async () => {
    expect((await user.run(["token"])).stdout).toBe(`${server.token}\n`)
    if (process.platform !== "win32")
      expect(statSync(join(user.env.SKILLBOOK_HOME, "token.key")).mode & 0o777).toBe(0o600)
    expect(await statusFor((await newUser().json(["token"])).token)).toBe(401)
  })

  it("can be narrowed", async () => {
    const { token } = await user.json(["token", "--scope", "read"])
    expect([await statusFor(token), await statusFor(token, "listTokens")]).toEqual([200, 403])
  })

  it("can be replaced under a running server", async () => {
    const { token } = await user.json(["token", "--rotate"])
    expect([await statusFor(server.token), await statusFor(token)]).toEqual([401, 200])
  })
})

describe("an OAuth issuer's token", () => {
  const issue = (claims = {}, key = issuerKeys.privateKey) =>
    new SignJWT({ iss: issuer, aud: "skills", sub: "u1", exp: Date.now() / 1000 + 600, scope: "read", ...claims })
      .setProtectedHeader({ alg: "RS256" })
      .sign(key)

  it("carries its name and scopes", async () => {
    const caller = server.as(await issue({ email: "u1@example.com", scope: undefined, scp: ["read", "media:read"] }))
    expect(await (await caller.request("/api/v1/whoami")).json()).toEqual({
      name: "u1@example.com",
      scopes: ["read", "media:read"],
    })
    expect(await statusFor(await issue({ scope: undefined }))).toBe(403)
  })

  it.each([{ aud: "mail" }, { iss: "https://other.example" }, { exp: 1 }, { exp: undefined }, { sub: undefined }])(
    "is refused with %o",
    async (claims) => expect(await statusFor(await issue(claims))).toBe(401),
  )

  it("is refused when signed with another key", async () => {
    expect(await statusFor(await issue({}, (await generateKeyPair("RS256")).privateKey))).toBe(401)
  })
})
