import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Skill } from "../../catalog/skill/skill.js"
import { agents as knownAgents, seesIntoPlugins } from "../../delivery/agents/agents.js"
import { installedAgents } from "../../delivery/agents/destination.js"
import { findPin, openProject } from "../../delivery/lock/open-project.js"
import { joined } from "../../delivery/paths.js"
import { AgentFolders } from "../../delivery/port.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { deliveriesIn } from "./stats.js"

/** The folders in which an agent looks for skills. */
export interface AgentPaths {
  readonly id: string
  readonly user: ReadonlyArray<string>
  /** Relative to a project. */
  readonly project: ReadonlyArray<string>
}

/** Who can read a skill without asking Skillbook: an agent, a folder that was linked by its path, or another machine. */
export interface Reader {
  readonly reader: string
  /** Where an agent on this machine finds it, if it is there now. */
  readonly copy?: { readonly name: string; readonly folder: string; readonly path: string } | undefined
}

/** Where in one of its folders an agent would find a skill or command, and under which name. */
const placesFor = (reader: string, folder: string, { name, plugin, kind }: Skill) => {
  const own = kind === "skill" ? [{ name, path: `${name}/SKILL.md` }] : []
  const agent = knownAgents.find(({ id }) => id === reader)
  if (!plugin || !agent) return own
  const at = (path: string, called: string) => ({ name: `${plugin.id}:${called}`, path: joined(plugin.id, path) })
  const called = lastPart(plugin.path).replace(/\.md$/, "") || name
  if (kind !== "skill") return agent.plugins === "claude-plugin" ? [at(plugin.path, called)] : []
  if (lastPart(folder) === "extensions") return [at(`skills/${name}/SKILL.md`, name)]
  return seesIntoPlugins(agent) ? [at(joined(plugin.path, "SKILL.md"), called), ...own] : own
}

/** Finds each skill's readers: those that it was linked for, and installed agents that have a copy from anywhere. */
export const readersIn = Effect.fnUntraced(function* (
  catalog: Catalog,
  skills: ReadonlyArray<Skill>,
  known: ReadonlyArray<AgentPaths>,
) {
  const disk = yield* AgentFolders
  const [machine, installed, here] = [yield* disk.machine, yield* installedAgents, yield* disk.projectOf(undefined)]
  const deliveriesOf = deliveriesIn(catalog)
  const namesIn = yield* Effect.cachedFunction((folder: string) =>
    Effect.map(disk.names(folder), (names) => new Set(names)),
  )
  const lockAt = yield* Effect.cachedFunction((root: string) => Effect.option(openProject(root)))
  const present = installed.map(
    ({ id, user, project }): AgentPaths => ({ id, user: user ? [disk.home(user)] : [], project: [project] }),
  )
  const agents = new Map([...present, ...known].map((agent) => [agent.id, agent]))

  const isThere = Effect.fnUntraced(function* (folder: string, path: string, { plugin }: Skill) {
    if (!(yield* namesIn(folder)).has(path.split("/")[0] ?? "")) return false
    // A plugin may be linked in part.
    return !plugin || (yield* namesIn(joined(folder, parentOf(path)))).has(lastPart(path))
  })

  const linkedFor = Effect.fnUntraced(function* (skill: Skill) {
    const [readers, roots] = [new Set<string>(), new Set([here])]
    for (const { machine: on, target, project } of deliveriesOf(skill)) {
      if (on !== machine) readers.add("another machine")
      else if (target) readers.add(target.agent ?? target.folder)
      else {
        roots.add(project)
        const lock = yield* lockAt(project)
        const pin = Option.isSome(lock)
          ? findPin(lock.value, skill.plugin?.id ?? skill.name)
          : { agents: [project], dirs: [] }
        for (const reader of [...(pin?.agents ?? []), ...(pin?.dirs ?? []).map((dir) => joined(project, dir))])
          readers.add(reader)
      }
    }
    return { readers, roots: [...roots] }
  })

  return yield* Effect.forEach(
    skills,
    Effect.fnUntraced(function* (skill) {
      const { readers, roots } = yield* linkedFor(skill)
      const found: Array<Reader> = []
      for (const reader of new Set([...readers, ...present.map(({ id }) => id)])) {
        const { user = [], project = [] } = agents.get(reader) ?? {}
        let copy: Reader["copy"]
        for (const folder of [...roots.flatMap((root) => project.map((path) => joined(root, path))), ...user]) {
          for (const place of placesFor(reader, folder, skill))
            if (!copy && (yield* isThere(folder, place.path, skill))) copy = { ...place, folder }
        }
        if (copy || readers.has(reader)) found.push({ reader, copy })
      }
      return found
    }),
  )
})
