import { readdirSync } from "node:fs"
import { join } from "node:path"
import { agents, userFoldersOf } from "../../core/delivery/agents/agents.js"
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

const skillsOfPluginsIn = (folder: string) =>
  namesIn(folder)
    .filter((id) => !id.startsWith("."))
    .flatMap((id) => skillsIn(join(folder, id, "skills")).map((name) => `${id}:${name}`))

/**
 * The skills that an agent started in `cwd` finds by itself, those of a whole plugin as `<plugin>:<name>`.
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
  const extensions = typeof agent.plugins === "object" ? skillsOfPluginsIn(homePath(env, agent.plugins.extensions)) : []
  return [...folders.flatMap((folder) => [...skillsIn(folder), ...skillsOfPluginsIn(folder)]), ...extensions]
}
