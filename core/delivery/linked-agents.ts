// Which agents each skill is linked for, by the library's records alone. The quick reads import this, so it imports no Schema.
import type { Entry } from "../catalog/entries.js"
import type { Plugin } from "../catalog/plugin/plugin.js"
import type { Pin } from "./lock/pin.js"
import type { Target } from "./tables.js"

/** Its time of creation is part of its id, so that a plugin installed anew does not get an old one's links. */
export const pluginSubjectId = ({ id, createdAt }: Pick<Plugin, "id" | "createdAt">): string => `${id}@${createdAt}`

export const isAround =
  (folder: string) =>
  ({ project }: { readonly project: string }): boolean =>
    `${folder}/`.startsWith(`${project}/`)

/** One machine's links, the pins of the projects that count, and the library's plugins. */
export interface Deliveries {
  readonly links: ReadonlyArray<{ readonly subject: string; readonly targets: ReadonlyArray<Target> }>
  readonly pins: ReadonlyArray<Pin>
  readonly plugins: ReadonlyArray<Plugin>
}

type Part = Pick<Target, "layout" | "only"> & { readonly agents: ReadonlyArray<string> }

const keyOf = ({ skill: { plugin, name } }: Entry) => (plugin ? `plugin ${plugin.id}` : `skill ${name}`)

export const linkedAgents = (entries: ReadonlyArray<Entry>, { links, pins, plugins }: Deliveries) => {
  const keys = new Map([
    ...entries.map((entry) => [entry.skill.id, keyOf(entry)] as const),
    ...plugins.map((plugin) => [pluginSubjectId(plugin), `plugin ${plugin.id}`] as const),
  ])
  const [linked, pinned] = [new Map<string | undefined, Array<Part>>(), new Map<string, Array<Part>>()]
  const add = <Key>(parts: Map<Key, Array<Part>>, key: Key, part: Part) =>
    parts.get(key)?.push(part) ?? parts.set(key, [part])
  for (const { subject, targets } of links) {
    for (const { agent, folder, layout, only } of targets) {
      add(linked, keys.get(subject), { layout, only, agents: [agent ?? folder] })
    }
  }
  for (const { kind, name, agents, dirs = [], layout, only } of pins) {
    add(pinned, `${kind} ${name}`, { layout, only, agents: [...agents, ...dirs] })
  }

  return (entry: Entry): ReadonlyArray<string> => {
    const { kind, plugin } = entry.skill
    // A project keeps what it pins, also while the library has it switched off.
    const parts = [...(entry.enabled ? (linked.get(keyOf(entry)) ?? []) : []), ...(pinned.get(keyOf(entry)) ?? [])]
    const holds = ({ layout, only }: Part) =>
      (kind === "skill" || (kind === "command" && layout !== undefined)) && (only?.includes(plugin?.path ?? "") ?? true)
    return [...new Set(parts.filter(holds).flatMap(({ agents }) => agents))].sort()
  }
}
