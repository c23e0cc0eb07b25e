import { readdirSync } from "node:fs"
import { join } from "node:path"
import { agents, seesIntoPlugins, userFoldersOf } from "../../core/delivery/agents/agents.js"
import { type Environment, homePath, projectOf } from "./places.js"

/** What cannot be read here, the agent cannot read either. */
const namesIn = (...path: ReadonlyArray<string>) => {
  try {
    return readdirSync(join(...path))
  } catch {
    return []
  }
}

/** Agents see only SKILL.md in that letter case, and follow symlinks. */
const skillsIn = (folder: string) => namesIn(folder).filter((name) => namesIn(folder, name).includes("SKILL.md"))

const filesIn = (folder: string, ending: string) =>
  namesIn(folder).flatMap((name) => (name.endsWith(ending) ? name.slice(0, -ending.length) : []))

/** The skills of each plugin in a folder, and what `commandsOf` finds in its `commands`. */
const inPlugins = (folder: string, commandsOf: (commands: string, id: string) => ReadonlyArray<string>) =>
  namesIn(folder)
    .filter((id) => !id.startsWith("."))
    .flatMap((id) =>
      [...skillsIn(join(folder, id, "skills")), ...commandsOf(join(folder, id, "commands"), id)].map(
        (name) => `${id}:${name}`,
      ),
    )

/**
 * The skills that an agent started in `cwd` finds by itself, a plugin's skills and commands as `<plugin>:<name>`.
 * The disk is asked and not the ledger: a linked folder that was deleted gives the agent nothing.
 */
export const skillsVisibleTo = (id: string, cwd: string, env: Environment): ReadonlyArray<string> => {
  const agent = agents.find((one) => one.id === id)
  if (!agent) return []
  const root = projectOf(env, cwd)
  const folders = [
    ...userFoldersOf(agent).map((path) => homePath(env, path)),
    ...[agent.project, ...(agent.alsoProject ?? [])].map((path) => join(root, path)),
  ]
  const { plugins } = agent
  const nested = (seesIntoPlugins(agent) ? folders : []).flatMap((folder) =>
    inPlugins(folder, (commands) => (plugins === "claude-plugin" ? filesIn(commands, ".md") : [])),
  )
  const extensions =
    typeof plugins === "object"
      ? inPlugins(homePath(env, plugins.extensions), (commands, id) => filesIn(join(commands, id), ".toml"))
      : []
  return [...folders.flatMap(skillsIn), ...nested, ...extensions]
}
