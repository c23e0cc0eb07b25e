import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused } from "../../kernel/errors.js"

/** A path below the user's home, their configuration or state folder, or an agent's own, which a variable can move. */
export type HomePath = `${"~" | "$config" | "$claude" | "$claudeSettings" | "$codex" | "$state"}/${string}`

/** How an agent starts Skillbook's MCP server. */
export interface Launch {
  readonly command: string
  readonly args: ReadonlyArray<string>
  readonly env?: Readonly<Record<string, string>> | undefined
}

/** An agent's user-level MCP settings. */
export interface McpSettings {
  /** The first that exists is used, and otherwise the first is made. */
  readonly files: readonly [HomePath, ...Array<HomePath>]
  /** The field that holds its servers by name. By default `mcpServers`. */
  readonly servers?: string
  readonly entry?: (launch: Launch) => object
}

export interface Agent {
  readonly id: string
  /** Where it reads a project's skills. */
  readonly project: string
  /** Where it reads the user's. */
  readonly user: HomePath
  /** A folder that exists once it is installed. */
  readonly trace?: HomePath
  readonly mcp?: McpSettings
}

const shared = ".agents/skills"

/** One row is all that folders, the lock, MCP set-up and the health check need of an agent. */
export const agents: ReadonlyArray<Agent> = [
  {
    id: "amp",
    project: shared,
    user: "$config/agents/skills",
    trace: "$config/amp",
    mcp: { files: ["$config/amp/settings.json", "$config/amp/settings.jsonc"], servers: "amp.mcpServers" },
  },
  {
    id: "claude-code",
    project: ".claude/skills",
    user: "$claude/skills",
    trace: "$claude/",
    mcp: { files: ["$claudeSettings/.claude.json"], entry: (launch) => ({ type: "stdio", ...launch }) },
  },
  {
    id: "cline",
    project: shared,
    user: "~/.agents/skills",
    trace: "~/.cline",
    mcp: { files: ["~/.cline/data/settings/cline_mcp_settings.json"] },
  },
  {
    id: "codex",
    project: shared,
    user: "~/.agents/skills",
    trace: "$codex/",
    mcp: {
      files: ["$codex/config.toml"],
      servers: "mcp_servers",
      // Codex would otherwise keep the tools, and the index in their descriptions, out of its first request.
      entry: (launch) => ({ ...launch, omit_tools_from: ["deferred"] }),
    },
  },
  {
    id: "cursor",
    project: shared,
    user: "~/.cursor/skills",
    trace: "~/.cursor",
    mcp: { files: ["~/.cursor/mcp.json"] },
  },
  {
    id: "gemini-cli",
    project: shared,
    user: "~/.gemini/skills",
    trace: "~/.gemini",
    mcp: { files: ["~/.gemini/settings.json"] },
  },
  {
    id: "github-copilot",
    project: shared,
    user: "~/.copilot/skills",
    trace: "~/.copilot",
    mcp: { files: ["~/.copilot/mcp-config.json"], entry: (launch) => ({ type: "local", ...launch, tools: ["*"] }) },
  },
  {
    id: "kiro-cli",
    project: ".kiro/skills",
    user: "~/.kiro/skills",
    trace: "~/.kiro",
    mcp: { files: ["~/.kiro/settings/mcp.json"] },
  },
  {
    id: "opencode",
    project: shared,
    user: "$config/opencode/skills",
    trace: "$config/opencode",
    mcp: {
      files: ["$config/opencode/opencode.json", "$config/opencode/opencode.jsonc"],
      servers: "mcp",
      entry: ({ command, args, env }) => ({ type: "local", command: [command, ...args], environment: env }),
    },
  },
  { id: "universal", project: shared, user: "~/.agents/skills" },
  {
    id: "windsurf",
    project: ".windsurf/skills",
    user: "~/.codeium/windsurf/skills",
    trace: "~/.codeium/windsurf",
    mcp: { files: ["~/.codeium/windsurf/mcp_config.json"] },
  },
  {
    id: "zed",
    project: shared,
    user: "~/.agents/skills",
    trace: "$config/zed",
    mcp: { files: ["$config/zed/settings.json"], servers: "context_servers" },
  },
]

export const agentIds = agents.map(({ id }) => id)

export const mcpSettings: ReadonlyMap<string, McpSettings & { readonly servers: string }> = new Map(
  agents.flatMap(({ id, mcp }) => (mcp ? [[id, { servers: "mcpServers", ...mcp }]] : [])),
)

export const findAgent = (id: string): Either.Either<Agent, Misused> =>
  Either.fromNullable(
    agents.find((agent) => agent.id === id),
    () =>
      new Misused({
        code: "usage",
        message: `There is no agent "${id}".${didYouMean(id, agentIds)} The agents are ${agentIds.join(", ")}.`,
      }),
  )
