import { agents } from "../agents/agents.js"
import type { InstallPath } from "../port.js"

/**
 * The shape in which a folder's readers take a plugin. `skills` is a self-contained folder for each skill, which any
 * agent reads; `codex-skills` adds to each a manifest from which Codex takes the plugin's name.
 */
export type Form = "claude-plugin" | "codex-plugin" | "gemini-extension" | "codex-skills" | "skills"

/** A folder that agents read. */
export interface AgentFolder extends InstallPath {
  readonly form?: Form | undefined
}

export const pluginsOf = (id: string | undefined) => agents.find((agent) => agent.id === id)?.plugins

/** The form for a folder of skills with these readers. A folder named by its path has a reader without an id. */
export const formFor = (readers: ReadonlyArray<string | undefined>): Form => {
  const forms = readers.map(pluginsOf)
  if (forms.includes("claude-plugin")) return "claude-plugin"
  if (!forms.includes("codex-plugin")) return "skills"
  return forms.every((form) => form === "codex-plugin") ? "codex-plugin" : "codex-skills"
}
