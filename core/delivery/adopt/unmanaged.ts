import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { entryOf } from "../../catalog/skill/read/entry.js"
import { agents } from "../agents/agents.js"
import { installedAgents } from "../agents/destination.js"
import type { Project } from "../lock/open-project.js"
import { isPlainName, joined } from "../paths.js"
import { addressOf } from "../plan/layout.js"
import { AgentFolders, type FoundFile, type InstallPath } from "../port.js"

/** A folder that agents read, with the one that stands for them. */
export interface SkillsDirectory extends InstallPath {
  readonly agent?: string | undefined
}

/** A skill's folder that Skillbook does not look after. */
export interface Unmanaged {
  readonly name: string
  readonly directory: SkillsDirectory
  /** Absent where it is a symlink, which `leadsTo` then follows. */
  readonly files?: ReadonlyArray<FoundFile> | undefined
  readonly leadsTo?: string | undefined
  readonly others: ReadonlyArray<string>
}

// Nothing says which agent a shared folder was filled for, and other tools keep their real copies there.
const sharedFirst = agents.toSorted((a, b) => Number(b.id === "universal") - Number(a.id === "universal"))

const projectDirectories = Effect.fnUntraced(function* (project: Project) {
  const installed = (yield* installedAgents).map(({ id }) => id)
  const present = new Set([...installed, ...[...project.pins.values()].flatMap((pin) => pin.agents)])
  // A folder such as `skills` is more often an author's source than an agent's.
  const likely = sharedFirst.filter(({ id, project }) => project.startsWith(".") || present.has(id))
  const found = yield* Effect.allSuccesses(
    Arr.dedupeWith(likely, (a, b) => a.project === b.project).map(({ id }) =>
      Effect.map(project.foldersOf({ agents: [id] }), (folders) => folders.map((folder) => ({ ...folder, agent: id }))),
    ),
  )
  return found.flat()
})

const userDirectories = Effect.flatMap(AgentFolders, (disk) =>
  Effect.allSuccesses(
    sharedFirst.flatMap(({ id, user, secondUser }) =>
      [user, secondUser].flatMap((folder) =>
        folder ? [Effect.map(disk.resolve(disk.home(folder)), (root) => ({ root, path: "", agent: id }))] : [],
      ),
    ),
  ),
)

/** Every agent's folder in a project, or without one, the user's. */
export const skillsDirectories = Effect.fnUntraced(function* (project: Project | undefined) {
  const directories: ReadonlyArray<SkillsDirectory> = project
    ? yield* projectDirectories(project)
    : yield* userDirectories
  return Arr.dedupeWith(directories, (a, b) => addressOf(a) === addressOf(b))
})

export const unmanagedIn = Effect.fnUntraced(function* (
  directories: ReadonlyArray<SkillsDirectory>,
  managed: ReadonlySet<string>,
) {
  const disk = yield* AgentFolders
  const unmanaged: Array<Unmanaged> = []
  for (const directory of directories) {
    for (const name of (yield* disk.names(addressOf(directory))) ?? []) {
      const place = { root: directory.root, path: joined(directory.path, name) }
      if (!isPlainName(name) || managed.has(addressOf(place))) continue
      const found = yield* disk.look(place)
      if (found.kind === "link" && found.leadsTo)
        unmanaged.push({ name, directory, leadsTo: found.leadsTo, others: [] })
      if (found.kind === "folder" && entryOf(found.files))
        unmanaged.push({ name, directory, files: found.files, others: found.others })
    }
  }
  return unmanaged
})
