import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused, remedy } from "../../kernel/errors.js"

/** The user's home, or a folder that a variable can move. */
export type Base =
  | "~"
  | `$${"config" | "state" | "claude" | "claudeSettings" | "codex" | "gemini"}`
  | `$${"autohand" | "grok" | "hermes" | "openclaw" | "sarvam" | "vibe"}`

export type HomePath = Base | `${Base}/${string}`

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
  /** Where it reads the user's, if it does. */
  readonly user?: HomePath
  /** Another folder of its own that users keep skills in. */
  readonly secondUser?: HomePath
  /** Other agents' user-level folders that it reads too. */
  readonly alsoUser?: ReadonlyArray<HomePath>
  readonly alsoProject?: ReadonlyArray<string>
  /** Folders of which one exists once it is installed. */
  readonly traces?: ReadonlyArray<HomePath>
  /** How it takes a plugin, if not as separate skills: as a folder among its skills, or in a folder of extensions. */
  readonly plugins?: "claude-plugin" | "codex-plugin" | { readonly extensions: HomePath }
  /** It searches its folders to any depth, and so finds the skills of a plugin that is there for another agent. */
  readonly searchesDeep?: true
  readonly mcp?: McpSettings
}

/** Whether it finds the skills in a plugin's folder that stands among its skills. */
export const seesIntoPlugins = ({ plugins, searchesDeep }: Agent): boolean =>
  searchesDeep ?? typeof plugins === "string"

const shared = ".agents/skills"

/** An agent that keeps the user's skills in `skills` in its own folder. */
const own = (id: string, folder: HomePath, project: string): Agent => ({
  id,
  project,
  user: `${folder}/skills`,
  traces: [folder],
})

/** An agent whose folder has the same name in a project and in the user's home. */
const dotted = (id: string, folder = id): Agent => own(id, `~/.${folder}`, `.${folder}/skills`)

/** An agent that reads the shared folders. */
const sharing = (id: string, ...traces: ReadonlyArray<HomePath>): Agent => ({
  id,
  project: shared,
  user: "~/.agents/skills",
  traces,
})

/** One row is all that folders, the lock, MCP set-up and the health check need of an agent. */
export const agents: ReadonlyArray<Agent> = [
  {
    id: "amp",
    project: shared,
    user: "$config/agents/skills",
    traces: ["$config/amp"],
    mcp: { files: ["$config/amp/settings.json", "$config/amp/settings.jsonc"], servers: "amp.mcpServers" },
  },
  {
    id: "claude-code",
    plugins: "claude-plugin",
    project: ".claude/skills",
    user: "$claude/skills",
    traces: ["$claude"],
    mcp: { files: ["$claudeSettings/.claude.json"], entry: (launch) => ({ type: "stdio", ...launch }) },
  },
  {
    id: "cline",
    project: shared,
    user: "~/.agents/skills",
    traces: ["~/.cline"],
    mcp: { files: ["~/.cline/data/settings/cline_mcp_settings.json"] },
  },
  {
    id: "codex",
    plugins: "codex-plugin",
    project: shared,
    user: "~/.agents/skills",
    secondUser: "$codex/skills",
    traces: ["$codex"],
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
    traces: ["~/.cursor"],
    mcp: { files: ["~/.cursor/mcp.json"] },
  },
  {
    id: "gemini-cli",
    plugins: { extensions: "$gemini/.gemini/extensions" },
    project: shared,
    user: "$gemini/.gemini/skills",
    alsoUser: ["$gemini/.agents/skills"],
    alsoProject: [".gemini/skills"],
    traces: ["$gemini/.gemini"],
    mcp: { files: ["$gemini/.gemini/settings.json"] },
  },
  {
    id: "github-copilot",
    project: shared,
    user: "~/.copilot/skills",
    traces: ["~/.copilot"],
    mcp: { files: ["~/.copilot/mcp-config.json"], entry: (launch) => ({ type: "local", ...launch, tools: ["*"] }) },
  },
  {
    id: "kiro-cli",
    project: ".kiro/skills",
    user: "~/.kiro/skills",
    traces: ["~/.kiro"],
    mcp: { files: ["~/.kiro/settings/mcp.json"] },
  },
  {
    id: "opencode",
    searchesDeep: true,
    project: shared,
    user: "$config/opencode/skills",
    alsoUser: ["~/.agents/skills", "~/.claude/skills"],
    alsoProject: [".claude/skills", ".opencode/skills"],
    traces: ["$config/opencode"],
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
    traces: ["~/.codeium/windsurf"],
    mcp: { files: ["~/.codeium/windsurf/mcp_config.json"] },
  },
  {
    id: "zed",
    project: shared,
    user: "~/.agents/skills",
    traces: ["$config/zed"],
    mcp: { files: ["$config/zed/settings.json"], servers: "context_servers" },
  },
  // Those with no MCP set-up.
  dotted("adal"),
  dotted("aider-desk"),
  own("antigravity", "~/.gemini/antigravity", shared),
  own("antigravity-cli", "~/.gemini/antigravity-cli", shared),
  { id: "astrbot", project: "data/skills", user: "~/.astrbot/data/skills", traces: ["~/.astrbot"] },
  dotted("augment"),
  own("autohand-code", "$autohand", ".autohand/skills"),
  dotted("bob"),
  dotted("codearts-agent", "codeartsdoer"),
  dotted("codebuddy"),
  dotted("codemaker"),
  dotted("codestudio"),
  dotted("command-code", "commandcode"),
  dotted("continue"),
  own("cortex", "~/.snowflake/cortex", ".cortex/skills"),
  own("crush", "~/.config/crush", ".crush/skills"),
  { id: "deepagents", project: shared, user: "~/.deepagents/agent/skills", traces: ["~/.deepagents"] },
  own("devin", "$config/devin", ".devin/skills"),
  sharing("dexto", "~/.dexto"),
  own("droid", "~/.factory", shared),
  { id: "eve", project: "agent/skills" },
  own("firebender", "~/.firebender", shared),
  dotted("forgecode", "forge"),
  sharing("fx", "~/.fx"),
  own("goose", "$config/goose", ".goose/skills"),
  own("grok", "$grok", ".grok/skills"),
  own("hermes-agent", "$hermes", ".hermes/skills"),
  dotted("iflow-cli", "iflow"),
  dotted("inference-sh", "inferencesh"),
  dotted("jazz"),
  dotted("junie"),
  { id: "kilo", project: shared, user: "~/.kilo/skills", traces: ["~/.kilo", "~/.kilocode"] },
  { id: "kimchi", project: ".kimchi/skills", user: "~/.config/kimchi/harness/skills", traces: ["~/.config/kimchi"] },
  sharing("kimi-code-cli", "~/.kimi-code", "~/.kimi"),
  dotted("kode"),
  dotted("lingma"),
  sharing("loaf", "~/.loaf"),
  dotted("mcpjam"),
  dotted("minimax-code", "minimax"),
  own("mistral-vibe", "$vibe", ".vibe/skills"),
  dotted("moxby"),
  dotted("mux"),
  dotted("neovate"),
  dotted("ona"),
  own("openclaw", "$openclaw", "skills"),
  dotted("openhands"),
  sharing("pi", "~/.pi/agent"),
  dotted("pochi"),
  { ...dotted("posit-assistant", "posit/assistant"), traces: ["~/.posit/assistant", "~/.positai"] },
  { id: "promptscript", project: shared },
  dotted("qoder"),
  own("qoder-cn", "~/.qoder-cn", ".qoder/skills"),
  dotted("qwen-code", "qwen"),
  dotted("reasonix"),
  { id: "replit", project: shared, user: "$config/agents/skills" },
  dotted("roo"),
  dotted("rovodev"),
  sharing("sarvam-code", "$sarvam"),
  { ...dotted("tabnine-cli", "tabnine/agent"), traces: ["~/.tabnine"] },
  dotted("terramind"),
  dotted("tinycloud"),
  dotted("trae"),
  own("trae-cn", "~/.trae-cn", ".trae/skills"),
  sharing("warp", "~/.warp"),
  dotted("zcode"),
  dotted("zencoder"),
  dotted("zenflow", "zencoder"),
]

export const agentIds = agents.map(({ id }) => id).sort()

/** The list is too long for a message or for help. */
export const someAgents = `claude-code, codex, cursor, gemini-cli, opencode and ${agents.length - 5} more`

/** Every user-level folder that an agent reads. The first is where skills are linked for it. */
export const userFoldersOf = ({ user, secondUser, alsoUser = [] }: Agent): ReadonlyArray<HomePath> =>
  [user, secondUser, ...alsoUser].filter((path) => path !== undefined)

export const mcpSettings: ReadonlyMap<string, McpSettings & { readonly servers: string }> = new Map(
  agents.flatMap(({ id, mcp }) => (mcp ? [[id, { servers: "mcpServers", ...mcp }]] : [])),
)

export const findAgent = (id: string): Either.Either<Agent, Misused> =>
  Either.fromNullable(
    agents.find((agent) => agent.id === id),
    () =>
      new Misused({
        code: "usage",
        message: `There is no agent "${id}".${didYouMean(id, agentIds)} The agents are ${someAgents}.`,
        remedies: [remedy("see them all", "agents")],
      }),
  )
