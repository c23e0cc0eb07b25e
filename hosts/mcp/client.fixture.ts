import { Client } from "@modelcontextprotocol/client"
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { onTestFinished } from "vitest"
import { bin } from "../../properties/support/cli.js"

export const protocols = ["2025-11-25", "2026-07-28"]

/** The official client, which closes when the test ends. `changed` collects the lists it was told had changed. */
export const connect = async (protocol, transport, name = "test") => {
  const changed = new Set()
  const hear = (list) => ({ autoRefresh: false, debounceMs: 0, onChanged: () => changed.add(list) })
  const client = new Client(
    { name, version: "1.0.0" },
    {
      versionNegotiation: { mode: protocol.startsWith("2025") ? "legacy" : { pin: protocol } },
      listChanged: { tools: hear("tools"), prompts: hear("prompts"), resources: hear("resources") },
    },
  )
  onTestFinished(() => client.close())
  await client.connect(transport)
  const call = (name, given = {}, _meta = undefined) => client.callTool({ name, arguments: given, _meta })
  const text = async (...args) => (await call(...args)).content[0].text
  return { client, changed, call, text }
}

/** A new process of the built `skillbook mcp`, on the user's library. */
export const startMcp = async (user, protocol, args = [], name = undefined) => {
  await user.ready?.()
  return connect(
    protocol,
    new StdioClientTransport({ command: process.execPath, args: [bin, "mcp", ...args], env: user.env, cwd: user.cwd }),
    name,
  )
}

/** Every entry of skills/list, as the official client accepts them. */
export const allSkills = async (client) => {
  const extension = new SkillsClient(client)
  const skills = []
  let cursor: string | undefined
  do {
    const page = await extension.list({ cursor })
    skills.push(...page.skills)
    cursor = page.nextCursor
  } while (cursor)
  return { extension, skills }
}
