import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Misused, remedy, retryWith } from "../../kernel/errors.js"
import { type Project, projectAround, type Readers } from "../lock/open-project.js"
import { below } from "../paths.js"
import { AgentFolders } from "../port.js"
import type { Target } from "../tables.js"
import { agents, findAgent, someAgents } from "./agents.js"

export const Names = Schema.optional(Schema.Array(Schema.String))
export const Flag = Schema.optional(Schema.Boolean)

/** A folder in the project; by default the one that the process is in. */
export const cwd = Schema.optional(Schema.String)

export const Where = Schema.Struct({ agents: Names, dirs: Names, global: Flag, cwd })
export type Where = typeof Where.Type

/** The folders that a request names: some in a project, and some that follow the library. */
export interface Destination {
  readonly project: Project | undefined
  readonly readers: Readers
  readonly targets: ReadonlyArray<Target>
}

export const installedAgents = Effect.flatMap(AgentFolders, (disk) =>
  Effect.filter(agents, ({ traces = [] }) =>
    // A folder that cannot be read is no reason to fail for the other agents.
    Effect.exists(traces, (trace) =>
      Effect.orElseSucceed(Effect.map(disk.names(disk.home(trace)), Array.isArray), () => false),
    ),
  ),
)

export const destinationOf = Effect.fnUntraced(function* (where: Where) {
  const disk = yield* AgentFolders
  const ids = [
    ...new Set(
      where.agents
        ?.flatMap((typed) => typed.split(","))
        .map((id) => id.trim())
        .filter(Boolean),
    ),
  ]
  const named = yield* Effect.forEach(ids, findAgent)
  const project = where.global ? undefined : yield* projectAround(where.cwd)
  const folders = new Set(yield* Effect.forEach(where.dirs ?? [], (dir) => disk.resolve(dir, where.cwd)))
  const inside = (folder: string) => project && below(project.root, folder)
  const own = yield* Effect.forEach(project ? [] : named, ({ id, user }) =>
    Effect.gen(function* () {
      if (user) return { folder: yield* disk.resolve(disk.home(user)), agent: id }
      return yield* new Misused({ code: "usage", message: `${id} reads skills only from a project.` })
    }),
  )
  const destination: Destination = {
    project,
    readers: { agents: project ? ids : [], dirs: [...folders].map(inside).filter((dir) => dir !== undefined) },
    targets: [...own, ...[...folders].filter((folder) => inside(folder) === undefined).map((folder) => ({ folder }))],
  }
  return destination
})

export const hasReaders = ({ agents, dirs = [] }: Readers): boolean => agents.length + dirs.length > 0

export const isNamed = ({ readers, targets }: Destination): boolean => hasReaders(readers) || targets.length > 0

/** With none named: the agents that the project's lock has already, or else those that are installed. */
export const destinationOrUsual = Effect.fnUntraced(function* (where: Where) {
  const named = yield* destinationOf(where)
  if (isNamed(named)) return named
  const locked = [...(named.project?.pins.values() ?? [])].flatMap((pin) => pin.agents)
  const usual = locked.length > 0 ? locked : (yield* installedAgents).map(({ id }) => id)
  if (usual.length > 0) return yield* destinationOf({ ...where, agents: usual })
  return yield* new Misused({
    code: "usage",
    message: `No agent was found on this computer. The agents are ${someAgents}.`,
    remedies: [
      retryWith("name one", { agents: null }),
      retryWith("name a folder", { dirs: null }),
      remedy("see them all", "agents"),
    ],
  })
})

/** Where something is, or was until now. */
export const Placement = Schema.Struct({
  name: Schema.String,
  kind: Schema.Literal("skill", "plugin"),
  scope: Schema.Literal("project", "user"),
  folders: Schema.Array(Schema.String),
})
export type Placement = typeof Placement.Type
