import { existsSync, readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { decodeJwt } from "jose"
import { expect, it } from "vitest"
import { localKey } from "../../../adapters/filesystem/local-token.js"
import { saveLogin, serverAccess } from "../../../adapters/filesystem/logins.js"
import { newUser } from "../../../properties/support/cli.js"
import { scratch } from "../../../properties/support/scratch.js"
import { served } from "../../server/server.fixture.js"

const server = await served()
const { token } = await server.me.call("createToken", { name: "laptop" })

it("keeps a token privately, uses it, and deletes it", async () => {
  const user = newUser({ SKILLBOOK_STORE: server.url })
  expect((await user.run(["list"])).stderr).toContain(`run "skillbook login ${server.url}"`)
  expect(await user.json(["login", `${server.url}/`], { input: `\uFEFF${token} \r\n` })).toEqual({
    url: server.url,
    name: "laptop",
    scopes: ["read"],
  })
  const folder = join(user.env.SKILLBOOK_HOME, "logins")
  const paths = [user.env.SKILLBOOK_HOME, ...readdirSync(folder).map((name) => join(folder, name))]
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
  expect(await user.json(["list"])).toEqual([])
  await user.json(["logout"])
  expect(readdirSync(folder)).toEqual([])
  expect(await user.run(["logout", server.url])).toMatchObject({ status: 1 })
})

it("saves no token that the server rejects", async () => {
  const user = newUser()
  expect(await user.run(["login", server.url], { input: `${token}x` })).toMatchObject({ status: 1 })
  expect(existsSync(user.env.SKILLBOOK_HOME)).toBe(false)
})

it("does not offer the store's token to another server", async () => {
  const user = newUser({ SKILLBOOK_STORE: "http://127.0.0.1:1", SKILLBOOK_TOKEN: server.token })
  expect(await user.json(["login", server.url], { input: token })).toMatchObject({ name: "laptop" })
})

it("finds the local token by itself", async () =>
  expect(await server.user.json(["token", "list", "--store", server.url])).toMatchObject([{ name: "laptop" }]))

it("gives a saved token to its own server alone, and the local one only briefly and on this machine", async () => {
  const home = scratch()
  const tokenFor = (location) =>
    Effect.runSync(
      Effect.match(serverAccess(home, location), {
        onSuccess: (found) => found.token,
        onFailure: (error) => error.code,
      }),
    )
  Effect.runSync(localKey(home))
  Effect.runSync(saveLogin(home, new URL("https://skills.example.test"), { token: "secure" }))
  Effect.runSync(saveLogin(home, new URL("http://lan.example.test"), { token: "plain", allowHttp: true }))
  expect(tokenFor("https://SKILLS.example.test:443/")).toBe("secure")
  expect(tokenFor("https://skills.example.test:8443")).toBe("unauthenticated")
  expect(tokenFor("http://skills.example.test")).toBe("usage")
  expect(tokenFor("http://lan.example.test")).toBe("plain")
  const local = await Effect.runPromise(serverAccess(home, server.url))
  expect(decodeJwt(local.token).exp).toBeLessThanOrEqual(Date.now() / 1000 + 60)
})
