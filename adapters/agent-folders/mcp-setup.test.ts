import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { parse as parseJson } from "jsonc-parser"
import { parse as parseToml } from "smol-toml"
import { expect, it } from "vitest"
import { mcpSettings } from "../../core/delivery/agents/agents.js"
import { scratch } from "../../properties/support/scratch.js"
import { setUpMcp } from "./mcp-setup.js"

const launch = { command: "skillbook", args: ["mcp"] }
const setUp = (agent, HOME, env = {}) => Effect.runSync(Effect.merge(setUpMcp(agent, launch, { HOME, ...env })))
const read = (file) => readFileSync(file, "utf8")

/** What was inserted, given that nothing else changed. */
const inserted = (before, after) => {
  let same = 0
  while (same < before.length && before[same] === after[same]) same++
  expect(after.endsWith(before.slice(same))).toBe(true)
  return after.slice(same, after.length - before.length + same)
}

it.each([...mcpSettings])("sets up %s from nothing, once", (agent, { servers }) => {
  const home = scratch()
  const { file, changed, backup } = setUp(agent, home)
  expect({ changed, backup }).toEqual({ changed: true, backup: undefined })
  const config = file.endsWith(".toml") ? parseToml(read(file)) : JSON.parse(read(file))
  expect([config[servers].skillbook.command, config[servers].skillbook.args ?? []].flat()).toEqual(["skillbook", "mcp"])
  expect(setUp(agent, home).changed).toBe(false)
})

it.each([
  '{"mcpServers":{"db":{"env":{"KEY":"k"}}},"big":12345678901234567890}',
  '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"db": {}, // here\r\n\t},\r\n}\r\n',
  '{\n    "theme": "dark"\n}',
  '{ "mcpServers": { /* none */ } }',
  "// nothing yet",
])("only inserts into %j", (before) => {
  const { file, backup } = setUp("cursor", scratch({ ".cursor/mcp.json": before }))
  const errors = []
  expect(
    parseJson(read(file).replace("\ufeff", ""), errors, { allowTrailingComma: true }).mcpServers.skillbook,
  ).toEqual(launch)
  expect(errors).toEqual([])
  expect(/(?<!\r)\n/.test(inserted(before, read(file)))).toBe(!before.includes("\r"))
  expect(read(backup)).toBe(before)
})

it("appends to TOML, keeping the mode and a symlink", () => {
  const before = '# mine\nmodel = "x"\n[mcp_servers.db]\nenv = { KEY = "k" }'
  const home = scratch({ "dotfiles/codex.toml": before, ".codex/other": "" })
  chmodSync(join(home, "dotfiles/codex.toml"), 0o600)
  symlinkSync("../dotfiles/codex.toml", join(home, ".codex/config.toml"))
  const { file, backup } = setUp("codex", home)
  expect(inserted(before, read(file))).toContain("[mcp_servers.skillbook]")
  expect([file, backup].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600])
  expect(lstatSync(join(home, ".codex/config.toml")).isSymbolicLink()).toBe(true)
})

it.each([
  ["cursor", ".cursor/mcp.json", '{\n"KEY": "secret" "b": 1}'],
  ["cursor", ".cursor/mcp.json", '{"KEY": "secret",\n"mcpServers": []}'],
  ["codex", ".codex/config.toml", '# a\nKEY = "secret'],
  ["codex", ".codex/config.toml", 'KEY = "secret"\nmcp_servers = { db = {} }'],
])("leaves %s's %s alone when it cannot add to it, and does not quote it", (agent, path, text) => {
  const home = scratch({ [path]: text })
  const { message } = setUp(agent, home)
  expect(message).toContain(`${path}:2:`)
  expect(message).not.toContain("secret")
  expect(read(join(home, path))).toBe(text)
  expect(existsSync(join(home, `${path}.skillbook-backup`))).toBe(false)
})

it("follows CLAUDE_CONFIG_DIR", () => {
  const home = scratch()
  expect(setUp("claude-code", home).file).toBe(join(home, ".claude.json"))
  expect(setUp("claude-code", home, { CLAUDE_CONFIG_DIR: join(home, "c") }).file).toBe(join(home, "c/.claude.json"))
})
