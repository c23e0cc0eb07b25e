import * as Schema from "effect/Schema"
import { recordKinds } from "./snapshot/records.js"
import { type PluginEntry, type SkillEntry, type Snapshot, sameValue } from "./snapshot/snapshot.js"

/** One difference between two snapshots, for people. */
export const SyncChange = Schema.Struct({
  /** `skill`, `plugin`, or the name of a kind of record, such as `sites`. */
  kind: Schema.String,
  name: Schema.String,
  change: Schema.Literal("added", "changed", "removed"),
  /** Of a changed skill or plugin: `files`, `name`, `switch`, `sets`, `links` or `details`. */
  parts: Schema.Array(Schema.String),
})
export type SyncChange = typeof SyncChange.Type

const PARTS = { digest: "files", name: "name", enabled: "switch", sets: "sets", agents: "links" }

const partsChanged = (a: SkillEntry | PluginEntry, b: SkillEntry | PluginEntry) => {
  const parts = Object.entries(PARTS).filter(([field]) => !sameValue(Reflect.get(a, field), Reflect.get(b, field)))
  return parts.length > 0 ? parts.map(([, part]) => part) : ["details"]
}

export const keyed = <A>(items: ReadonlyArray<A>, key: (item: A) => string): ReadonlyMap<string, A> =>
  new Map(items.map((item) => [key(item), item]))

/** What differs between two lists, each as it was and as it is. */
export const differing = <A>(from: ReadonlyArray<A>, to: ReadonlyArray<A>, key: (item: A) => string) => {
  const [before, after] = [keyed(from, key), keyed(to, key)]
  return [...new Set([...after.keys(), ...before.keys()])]
    .map((key) => ({ key, before: before.get(key), after: after.get(key) }))
    .filter(({ before, after }) => !sameValue(before, after))
}

export const skillKey = ({ id }: Pick<SkillEntry, "id">): string => `skill ${id}`
export const pluginKey = ({ name }: Pick<PluginEntry, "name">): string => `plugin ${name}`

export const changesBetween = (from: Snapshot, to: Snapshot): ReadonlyArray<SyncChange> => {
  const how = (before: unknown, after: unknown): SyncChange["change"] =>
    !before ? "added" : after ? "changed" : "removed"
  const entries = [
    ...differing(from.skills, to.skills, skillKey).map((one) => ({ ...one, kind: "skill" })),
    ...differing(from.plugins, to.plugins, pluginKey).map((one) => ({ ...one, kind: "plugin" })),
  ]
  return [
    ...entries.map(({ kind, key, before, after }) => ({
      kind,
      name: (after ?? before)?.name ?? key,
      change: how(before, after),
      parts: before && after ? partsChanged(before, after) : [],
    })),
    ...recordKinds.flatMap((kind) =>
      differing(kind.in(from), kind.in(to), kind.key).map(({ key, before, after }) => ({
        kind: kind.name,
        name: key,
        change: how(before, after),
        parts: [],
      })),
    ),
  ]
}
