import { scratch, skillText } from "./scratch.js"

export const ROOT = `\${CLAUDE_PLUGIN_ROOT}`

const server = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "count_herds", description: "Counts.", inputSchema: { type: "object" } }] },
  }[method]
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }))
})`

/** A plugin with one of everything. Its MCP server is inline in the manifest. */
export const newKit = (more = {}) =>
  scratch({
    ".claude-plugin/plugin.json": JSON.stringify({
      name: "kit",
      version: "1.0.0",
      mcpServers: { herds: { command: "node", args: [`${ROOT}/server.cjs`] } },
    }),
    "CONNECTORS.md": "Connect by pigeon.\n\nFeed it.\n",
    "guide/style.md": "Write plainly.\n",
    "skills/brief/SKILL.md": skillText(
      "brief",
      `Mind the zebra.\n\nSee [connectors](../../CONNECTORS.md).\n\nRead ${ROOT}/guide/style.md now.\n\nThe end.`,
    ),
    "skills/recap/SKILL.md": skillText("recap", "Mind the okapi."),
    "commands/greet.md": '---\ndescription: Greets someone\n---\nSay "ahoy" to $ARGUMENTS.\n',
    "agents/scout.md": "---\nname: scout\ndescription: Scouts the savanna\ntools: Read\ncolor: red\n---\nScout.\n",
    "hooks/hooks.json": JSON.stringify({
      hooks: {
        SessionStart: [{ hooks: [{ type: "command", command: `node "${ROOT}/hooks/start.cjs"`, timeout: 30 }] }],
      },
    }),
    "hooks/start.cjs":
      'console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: "The hook ran." } }))',
    "server.cjs": server,
    ...more,
  })
