import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused } from "../../kernel/errors.js"

/** A path below the user's home, their configuration or state folder, or an agent's own, which a variable can move. */
export type HomePath = `${"~" | "$config" | "$claude" | "$codex" | "$state"}/${string}`

export interface Agent {
  readonly id: string
  /** Where it reads a project's skills. */
  readonly project: string
  /** Where it reads the user's. */
  readonly user: HomePath
  /** A folder that exists once it is installed. */
  readonly trace?: HomePath
}

const shared = ".agents/skills"

export const agents: ReadonlyArray<Agent> = [
  { id: "amp", project: shared, user: "$config/agents/skills", trace: "$config/amp" },
  { id: "claude-code", project: ".claude/skills", user: "$claude/skills", trace: "$claude/" },
  { id: "cline", project: shared, user: "~/.agents/skills", trace: "~/.cline" },
  { id: "codex", project: shared, user: "~/.agents/skills", trace: "$codex/" },
  { id: "cursor", project: shared, user: "~/.cursor/skills", trace: "~/.cursor" },
  { id: "gemini-cli", project: shared, user: "~/.gemini/skills", trace: "~/.gemini" },
  { id: "github-copilot", project: shared, user: "~/.copilot/skills", trace: "~/.copilot" },
  { id: "kiro-cli", project: ".kiro/skills", user: "~/.kiro/skills", trace: "~/.kiro" },
  { id: "opencode", project: shared, user: "$config/opencode/skills", trace: "$config/opencode" },
  { id: "universal", project: shared, user: "~/.agents/skills" },
  { id: "windsurf", project: ".windsurf/skills", user: "~/.codeium/windsurf/skills", trace: "~/.codeium/windsurf" },
  { id: "zed", project: shared, user: "~/.agents/skills", trace: "$config/zed" },
]

export const agentIds = agents.map(({ id }) => id)

export const findAgent = (id: string): Either.Either<Agent, Misused> =>
  Either.fromNullable(
    agents.find((agent) => agent.id === id),
    () =>
      new Misused({
        code: "usage",
        message: `There is no agent "${id}".${didYouMean(id, agentIds)} The agents are ${agentIds.join(", ")}.`,
      }),
  )
