import type { HomePath } from "../../core/delivery/agents/agents.js"

/** How a client starts Skillbook's MCP server. */
export interface Launch {
  readonly command: string
  readonly args: ReadonlyArray<string>
  readonly env?: Readonly<Record<string, string>> | undefined
}

export interface McpClient {
  /** The first that exists is used, and otherwise the first is made. */
  readonly files: readonly [HomePath, ...Array<HomePath>]
  /** The field that holds its servers by name. */
  readonly servers: string
  readonly entry?: (launch: Launch) => object
}

const mcpServers = (file: HomePath): McpClient => ({ files: [file], servers: "mcpServers" })

/** Each agent's configuration for the user. */
export const mcpClients = (claudeFolderMoved: boolean): ReadonlyMap<string, McpClient> =>
  new Map<string, McpClient>([
    ["amp", { files: ["$config/amp/settings.json", "$config/amp/settings.jsonc"], servers: "amp.mcpServers" }],
    [
      "claude-code",
      {
        ...mcpServers(claudeFolderMoved ? "$claude/.claude.json" : "~/.claude.json"),
        entry: (launch) => ({ type: "stdio", ...launch }),
      },
    ],
    ["cline", mcpServers("~/.cline/data/settings/cline_mcp_settings.json")],
    ["codex", { files: ["$codex/config.toml"], servers: "mcp_servers" }],
    ["cursor", mcpServers("~/.cursor/mcp.json")],
    ["gemini-cli", mcpServers("~/.gemini/settings.json")],
    [
      "github-copilot",
      { ...mcpServers("~/.copilot/mcp-config.json"), entry: (launch) => ({ type: "local", ...launch, tools: ["*"] }) },
    ],
    ["kiro-cli", mcpServers("~/.kiro/settings/mcp.json")],
    [
      "opencode",
      {
        files: ["$config/opencode/opencode.json", "$config/opencode/opencode.jsonc"],
        servers: "mcp",
        entry: ({ command, args, env }) => ({ type: "local", command: [command, ...args], environment: env }),
      },
    ],
    ["windsurf", mcpServers("~/.codeium/windsurf/mcp_config.json")],
    ["zed", { files: ["$config/zed/settings.json"], servers: "context_servers" }],
  ])
