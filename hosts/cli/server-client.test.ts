import { mkdirSync, readdirSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, it, onTestFinished, vi } from "vitest"
import { newUser } from "../../properties/support/cli.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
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

it.each(["status", "mcp", "backup --out backup"])("says that %s does not work against a server", async (line) =>
  expect(await user.run(line.split(" "))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("does not work against a server"),
  }),
)

it("never has the server read a path as its own", async () => {
  const folder = scratch({ "SKILL.md": skillText("local") })
  const cwd = scratch()
  mkdirSync(join(cwd, "skills/pdf"), { recursive: true })
  for (const source of [folder, "./missing", "skills/pdf", `file://${folder}`]) {
    expect(await user.run(["add", source], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is a path on this machine"),
    })
  }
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
