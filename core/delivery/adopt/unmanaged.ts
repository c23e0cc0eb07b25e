import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { entryOf } from "../../catalog/skill/read/entry.js"
import type { TreeFile } from "../../files/tree/tree.js"
import { agents } from "../agents/agents.js"
import { destinationOf } from "../agents/destination.js"
import type { Project } from "../lock/open-project.js"
import { isPlainName, joined } from "../paths.js"
import { addressOf } from "../plan/layout.js"
import { AgentFolders, type InstallPath } from "../port.js"

/** A folder that agents read, with the one that stands for them. */
export interface SkillsDirectory extends InstallPath {
  readonly agent?: string | undefined
}

/** A skill's folder that Skillbook does not look after. */
export interface Unmanaged {
  readonly name: string
  readonly directory: SkillsDirectory
  /** Absent where it is a symlink, which `leadsTo` then follows. */
  readonly files?: ReadonlyArray<TreeFile> | undefined
  readonly leadsTo?: string | undefined
  readonly others: ReadonlyArray<string>
}

// Nothing says which agent a shared folder was filled for, and other tools keep their real copies there.
const sharedFirst = ["universal", ...agents.map(({ id }) => id)]

/** Every agent's folder in a project, or without one, the user's. */
export const skillsDirectories = Effect.fnUntraced(function* (project: Project | undefined) {
  const directories: ReadonlyArray<SkillsDirectory> = project
    ? (yield* Effect.allSuccesses(
        sharedFirst.map((agent) =>
          Effect.map(project.foldersOf({ agents: [agent] }), (folders) =>
            folders.map((folder) => ({ ...folder, agent })),
          ),
        ),
      )).flat()
    : (yield* destinationOf({ agents: sharedFirst, global: true })).targets.map(({ folder, agent }) => ({
        root: folder,
        path: "",
        agent,
      }))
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
