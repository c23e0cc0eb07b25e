// The hook loads this, so it cannot use the table of agents, which needs Effect.
import { homedir } from "node:os"
import { join } from "node:path"

export const HOOKED_AGENTS = ["claude-code", "codex", "gemini-cli", "opencode"] as const
export type HookedAgent = (typeof HOOKED_AGENTS)[number]

export const isHookedAgent = (id: unknown): id is HookedAgent => HOOKED_AGENTS.some((known) => known === id)

export interface AgentFiles {
  /** The file that holds its hooks. */
  readonly hooks: string
  readonly transcripts: string
  /** Where it looks for the user's skills and plugins, and for a project's. */
  readonly user: ReadonlyArray<string>
  readonly project: ReadonlyArray<string>
}

export const filesOf = (agent: HookedAgent, env: NodeJS.ProcessEnv): AgentFiles => {
  const home = env.HOME || homedir()
  const shared = join(home, ".agents/skills")
  switch (agent) {
    case "claude-code": {
      const own = env.CLAUDE_CONFIG_DIR || join(home, ".claude")
      return {
        hooks: join(own, "settings.json"),
        transcripts: join(own, "projects"),
        user: [join(own, "skills")],
        project: [".claude/skills"],
      }
    }
    case "codex": {
      const own = env.CODEX_HOME || join(home, ".codex")
      return {
        hooks: join(own, "hooks.json"),
        transcripts: join(own, "sessions"),
        user: [shared, join(own, "skills")],
        project: [".agents/skills", ".codex/skills"],
      }
    }
    case "gemini-cli": {
      const own = join(env.GEMINI_CLI_HOME || home, ".gemini")
      return {
        hooks: join(own, "settings.json"),
        transcripts: join(own, "tmp"),
        user: [join(own, "../.agents/skills"), join(own, "skills"), join(own, "extensions")],
        project: [".agents/skills", ".gemini/skills"],
      }
    }
    case "opencode": {
      const own = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode")
      return {
        hooks: join(own, "plugins/skillbook.js"),
        transcripts: join(env.XDG_DATA_HOME || join(home, ".local/share"), "opencode/opencode.db"),
        user: [join(own, "skills"), shared, join(home, ".claude/skills")],
        project: [".opencode/skills", ".agents/skills", ".claude/skills"],
      }
    }
  }
}
