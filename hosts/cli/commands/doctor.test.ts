import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { packageFiles } from "../../../core/runnable/runtime.fixture.js"
import { newUser } from "../../../properties/support/cli.js"
import { freePort } from "../../../properties/support/free-port.js"
import { site } from "../../../properties/support/loopback.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"

const patient = async () => newUser({ SKILLS_RUNTIME_PORT: String(await freePort()) })
const examine = async (user, env = {}) => {
  const { status, stdout } = await user.run(["--json", "doctor"], { env })
  const { checks } = JSON.parse(stdout)
  return { status, checks, failures: checks.filter((check) => check.status === "failed") }
}

it("passes a new installation, layer by layer", async () => {
  const { status, checks } = await examine(await patient())
  expect(status).toBe(0)
  expect([...new Set(checks.map(({ layer }) => layer))]).toEqual([
    "library",
    "search",
    "registry",
    "runtime",
    "requirements",
    "sandbox",
    "agents",
  ])
})

it("names each layer that fails, with its mend", async () => {
  const [user, squatter] = [await patient(), await site({ "/health": "ok" })]
  onTestFinished(squatter.close)
  await user.json(["add", scratch(packageFiles("acme/a", { requires: ["no-such-program>=2"] }))])
  await user.json(["trust", "acme/a"])
  mkdirSync(join(user.home, ".cursor"))
  writeFileSync(join(user.home, ".cursor/mcp.json"), '{"mcpServers": {"skillbook": {"command": "/gone/skillbook"}}}')
  const { status, failures } = await examine(user, {
    SKILLS_REGISTRY: `http://127.0.0.1:${await freePort()}`,
    SKILLS_RUNTIME_PORT: String(squatter.port),
    SKILLBOOK_CALL_MEMORY: "lots",
  })
  expect(status).toBe(1)
  expect(failures.map(({ layer, fix }) => `${layer}: ${fix}`)).toEqual([
    "registry: export SKILLS_REGISTRY=URL",
    expect.stringMatching(/^runtime: export SKILLS_RUNTIME_PORT=\d+; skillbook serve/),
    expect.stringMatching(/^requirements: /),
    "sandbox: unset SKILLBOOK_CALL_MEMORY",
    expect.stringMatching(/^agents: .*skillbook mcp --setup cursor/),
  ])
  expect(squatter.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
  expect((await examine(user)).failures[0]).toMatchObject({
    message: "acme/a needs no-such-program >=2, found none on PATH",
    fix: expect.stringMatching(/install no-such-program$/),
  })
})

it("gives a command that brings back a missing agent folder", async () => {
  const user = await patient()
  await user.json(["add", scratch({ "SKILL.md": skillText("notes") }), "-a", "claude-code", "-g"])
  rmSync(join(user.home, ".claude/skills/notes"), { recursive: true })
  const { failures } = await examine(user)
  expect(failures).toMatchObject([{ layer: "agents" }])
  await user.json(failures[0].fix.split(" ").slice(1))
  expect((await examine(user)).status).toBe(0)
})

it("goes on when the library does not open", async () => {
  const store = join(scratch({ "broken.sqlite": "not a database".repeat(100) }), "broken.sqlite")
  const { failures, checks } = await examine(await patient(), { SKILLBOOK_STORE: store })
  expect(failures).toMatchObject([{ layer: "library", fix: expect.stringContaining("restore-backup") }])
  expect(checks.find(({ layer }) => layer === "sandbox").status).not.toBe("off")
})
