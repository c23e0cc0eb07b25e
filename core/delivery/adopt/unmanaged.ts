import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { entryOf } from "../../catalog/skill/read/entry.js"
import type { TreeFile } from "../../files/tree/tree.js"
import { agents } from "../agents/agents.js"
import { destinationOf } from "../agents/destination.js"
import type { Project } from "../lock/open-project.js"
import { isPlainName, joined } from "../paths.js"
import { addressOf } from "../plan/layout.js"
import { AgentFolders, type Spot } from "../port.js"

/** A folder that agents read, with the one that stands for them. */
export interface Shelf extends Spot {
  readonly agent?: string | undefined
}

/** A skill's folder that Skillbook does not look after. */
export interface Stray {
  readonly name: string
  readonly shelf: Shelf
  /** Absent where it is a symlink, which `leadsTo` then follows. */
  readonly files?: ReadonlyArray<TreeFile> | undefined
  readonly leadsTo?: string | undefined
  readonly others: ReadonlyArray<string>
}

// Nothing says which agent a shared folder was filled for, and other tools keep their real copies there.
const sharedFirst = ["universal", ...agents.map(({ id }) => id)]

/** Every agent's folder in a project, or without one, the user's. */
export const shelvesOf = Effect.fnUntraced(function* (project: Project | undefined) {
  const shelves: ReadonlyArray<Shelf> = project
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
  return Arr.dedupeWith(shelves, (a, b) => addressOf(a) === addressOf(b))
})

export const straysOn = Effect.fnUntraced(function* (shelves: ReadonlyArray<Shelf>, managed: ReadonlySet<string>) {
  const disk = yield* AgentFolders
  const strays: Array<Stray> = []
  for (const shelf of shelves) {
    for (const name of (yield* disk.names(addressOf(shelf))) ?? []) {
      const spot = { root: shelf.root, path: joined(shelf.path, name) }
      if (!isPlainName(name) || managed.has(addressOf(spot))) continue
      const found = yield* disk.look(spot)
      if (found.kind === "link" && found.leadsTo) strays.push({ name, shelf, leadsTo: found.leadsTo, others: [] })
      if (found.kind === "folder" && entryOf(found.files))
        strays.push({ name, shelf, files: found.files, others: found.others })
    }
  }
  return strays
})
