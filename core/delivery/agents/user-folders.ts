import * as Effect from "effect/Effect"
import { AgentFolders } from "../port.js"
import type { Target } from "../tables.js"
import { type Agent, agents, userFoldersOf } from "./agents.js"
import { installedAgents } from "./destination.js"

/** An agent with the user-level folders that it reads on this computer. */
export interface Reader {
  readonly agent: string
  /** Where skills are linked for it. */
  readonly main: string
  /** Another folder of its own, where a skill may stay. */
  readonly second: string | undefined
  /** Those two, and other agents'. */
  readonly folders: ReadonlyArray<string>
}

const readersOf = Effect.fnUntraced(function* (some: ReadonlyArray<Agent>) {
  const disk = yield* AgentFolders
  const readers: Array<Reader> = []
  for (const agent of some) {
    const paths = userFoldersOf(agent).map(disk.home)
    // A folder that cannot be reached fails the command that writes there, and no other.
    const folders = yield* Effect.forEach(paths, (path) => Effect.orElseSucceed(disk.resolve(path), () => path))
    const [main, second] = folders
    if (main) readers.push({ agent: agent.id, main, second: agent.secondUser && second, folders })
  }
  return readers
})

export const installedReaders = Effect.flatMap(installedAgents, readersOf)

export const twoFolderAgents = readersOf(agents.filter((agent) => userFoldersOf(agent).length > 1))

const isFor = ({ agent, folders }: Reader, target: Target) => target.agent === agent && folders.includes(target.folder)

/**
 * Gives each reader one folder: one that has the skill for another agent anyway, or else its own. The result depends on
 * the agents in `targets`, not on the order in which they were linked.
 */
export const oneFolderEach = (
  readers: ReadonlyArray<Reader>,
  targets: ReadonlyArray<Target>,
): ReadonlyArray<Target> => {
  const placed = targets.filter((target) => !readers.some((reader) => isFor(reader, target)))
  for (const reader of readers) {
    const own = targets.filter((target) => isFor(reader, target))
    if (own.length === 0) continue
    const shared = reader.folders.find((path) => placed.some(({ folder }) => folder === path))
    const second = own.every(({ folder }) => folder === reader.second) ? reader.second : undefined
    placed.push({ folder: shared ?? second ?? reader.main, agent: reader.agent })
  }
  return placed
}

/** The named targets, each in the folder where `linked` really has it. */
export const asLinked = (
  readers: ReadonlyArray<Reader>,
  linked: ReadonlyArray<Target>,
  named: ReadonlyArray<Target>,
): ReadonlyArray<Target> =>
  named.flatMap((target) => {
    const reader = readers.find((one) => isFor(one, target))
    const found = linked.filter((one) => reader && isFor(reader, one))
    return found.length > 0 ? found : target
  })
