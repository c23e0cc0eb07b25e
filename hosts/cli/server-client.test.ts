import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, it, onTestFinished, vi } from "vitest"
import { newUser } from "../../properties/support/cli.js"
import { loopback } from "../../properties/support/loopback.js"
import { skillText } from "../../properties/support/scratch.js"
import { startServer } from "../../properties/support/server.js"
import { protocols, startMcp } from "../mcp/client.fixture.js"
import { served } from "../server/server.fixture.js"
import { serverClient } from "./server-client.js"

const server = await served()
const user = newUser({ SKILLBOOK_STORE: server.url, SKILLBOOK_TOKEN: `${server.token}\n` })

it("runs commands on a server, and keeps nothing on this machine", async () => {
  await user.json(["add", "-"], { input: skillText("notes") })
  await user.json(["disable", "notes"])
  expect(await user.json(["list"])).toEqual(await server.user.json(["list"]))
  expect(await server.me.call("list")).toMatchObject([{ name: "notes", enabled: false }])
  expect(await user.run(["show", "zzzzzzzz"])).toEqual(await server.user.run(["show", "zzzzzzzz"]))
  expect([readdirSync(user.home), readdirSync(user.cwd)]).toEqual([[], []])
})

it.each(["status", "link notes -g", "add ./notes -a codex", "init -y", "serve --port 0", "dev ./notes"])(
  "says that %s does not work against a server",
  async (line) =>
    expect(await user.run(line.split(" "))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/does not work against a server.*"skillbook follow http:/s),
    }),
)

it("says that a suggested command needs --store too", async () => {
  const { run, json } = newUser({ SKILLBOOK_TOKEN: server.token })
  const on = (...args) => run(["--store", server.url, ...args])
  await json(["--store", server.url, "new", "brief", "-d", "Brief."])
  const reminder = `add --store ${server.url} to that command`
  expect(await on("remove", "brief")).toMatchObject({ status: 0, stderr: expect.stringContaining(reminder) })
  expect(await on("show", "zzzzzzzz")).toMatchObject({ status: 1, stderr: expect.stringContaining(reminder) })
  expect((await on("status")).stderr).not.toContain(reminder)
})

it("never has the server read a path as its own", async () =>
  expect(await user.run(["source", "add", "."])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("is a path on this machine"),
  }))

it("sets an agent up only with a saved login, and writes no token into its settings", async () => {
  const { run, json } = newUser({ SKILLBOOK_STORE: server.url, SKILLBOOK_TOKEN: server.token })
  expect((await run(["mcp", "--setup", "cursor"])).stderr).toContain(`skillbook login ${server.url}`)
  await json(["login", server.url])
  const settings = readFileSync((await json(["mcp", "--setup", "cursor"])).file, "utf8")
  expect([settings.includes(server.url), settings.includes(server.token)]).toEqual([true, false])
})

it("tells an agent of changes but not of loads, and of a server that is back", async () => {
  const operator = newUser()
  const first = await startServer(operator.env)
  onTestFinished(() => first.stop())
  const agent = newUser({ SKILLBOOK_STORE: first.url, SKILLBOOK_TOKEN: first.signIn.split("#token=")[1] })
  const { changed, text, call } = await startMcp(agent, protocols[0])
  const told = async () => {
    await expect.poll(() => changed.size, { timeout: 20_000 }).toBe(3)
    changed.clear()
  }
  await operator.json(["new", "notes", "-d", "Notes."])
  await told()
  await text("load_skill", { name: "notes" })
  await operator.json(["list"])
  await first.stop()
  expect(changed.size).toBe(0)
  expect(await call("list_skills")).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("does not answer") }],
  })
  await operator.json(["new", "later", "-d", "Later."])
  const second = await startServer(operator.env, "--port", new URL(first.url).port)
  onTestFinished(() => second.stop())
  await told()
  expect(await text("list_skills")).toContain("- later:")
})

it("keeps no backup that a proxy ended early", async () => {
  const whole = Buffer.from(await (await server.me.request("/api/v1/backup-file")).arrayBuffer())
  const proxy = await loopback((_, response) => response.end(whole.subarray(0, -1)))
  expect((await user.run(["backup", "--out", "cut", "--store", proxy.url])).stderr).toContain("broke off")
  expect(existsSync(join(user.cwd, "cut"))).toBe(false)
})

it.each([
  ["http://skills.example.test", "s3cret", "plain HTTP"],
  ["http://127.0.0.1.example.test", "s3cret", "plain HTTP"],
  ["https://me:s3cret@skills.example.test", "s3cret", "address alone"],
  ["https://skills.example.test", "", "is not set"],
  ["https://skills.example.test", "Bearer s3cret", "more than a token"],
])("makes no client for %s with the token %j", async (url, token, cause) => {
  vi.stubEnv("SKILLBOOK_TOKEN", token)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { message } = await Effect.runPromise(Effect.flip(serverClient(url)))
  expect(message).toContain(cause)
  expect(message).not.toContain("s3cret")
})
