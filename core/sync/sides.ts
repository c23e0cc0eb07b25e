// Reads the three snapshots of a merge, and makes them comparable.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { skills } from "../catalog/skill/tables.js"
import { Refused } from "../kernel/errors.js"
import { newId } from "../kernel/ids.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { keyed, pluginKey, skillKey } from "./changes.js"
import { contentOf, type Opened } from "./content.js"
import { OWN, sharedIds, syncStates } from "./events.js"
import { matchAdded, withRecordsOf } from "./merge/identities.js"
import type { Repository } from "./repository.js"
import { readSnapshot } from "./snapshot/from-files.js"
import { emptySnapshot, type PluginEntry, type SkillEntry, type Snapshot } from "./snapshot/snapshot.js"

/** The skills and plugins whose keys pass, with all the other records. */
export const only = (snapshot: Snapshot, passes: (key: string) => boolean): Snapshot => ({
  ...snapshot,
  skills: snapshot.skills.filter((skill) => passes(skillKey(skill))),
  plugins: snapshot.plugins.filter((plugin) => passes(pluginKey(plugin))),
})

/** A snapshot with the skills and plugins of these keys as another has them. */
export const overlaid = (snapshot: Snapshot, other: Snapshot, keys: Pick<ReadonlySet<string>, "has">): Snapshot => {
  const [rest, taken] = [only(snapshot, (key) => !keys.has(key)), only(other, (key) => keys.has(key))]
  return { ...rest, skills: [...rest.skills, ...taken.skills], plugins: [...rest.plugins, ...taken.plugins] }
}

/** Gives each skill and plugin other agents, from its own and those that it has in `other`. */
export const withAgents = (
  snapshot: Snapshot,
  other: Snapshot,
  choose: (own: ReadonlyArray<string>, others: ReadonlyArray<string>) => ReadonlyArray<string>,
): Snapshot => {
  const each = <A extends SkillEntry | PluginEntry>(
    own: ReadonlyArray<A>,
    others: ReadonlyArray<A>,
    key: (one: A) => string,
  ) => {
    const byKey = keyed(others, key)
    return own.map((one) => ({ ...one, agents: choose(one.agents, byKey.get(key(one))?.agents ?? []).toSorted() }))
  }
  const skills = each<SkillEntry>(snapshot.skills, other.skills, skillKey)
  return { ...snapshot, skills, plugins: each<PluginEntry>(snapshot.plugins, other.plugins, pluginKey) }
}

const open = Effect.fnUntraced(function* (repository: Repository, commit: string) {
  const files = yield* repository.files(commit)
  const opened: Opened = { ...(yield* readSnapshot(files)), files }
  return opened
})

const unreadable = (location: string, { message, facts }: Refused) =>
  new Refused({
    code: "invalid-source",
    message: `In ${location}, ${message}\nFix or revert that commit; if a newer Skillbook made it, upgrade this one. Nothing was synced.`,
    facts,
  })

export const readSides = Effect.fn("readSides")(function* (
  repository: Repository,
  commit: string | undefined,
  catalog: Catalog,
  own: Snapshot,
  machine: string | undefined,
) {
  const state = catalog.get(syncStates, OWN)
  const head = commit
    ? yield* Effect.catchTag(open(repository, commit), "Refused", (error) => unreadable(repository.location, error))
    : undefined

  // After a rewrite this is an older commit or none, and so what the rewrite dropped counts as new here.
  let baseCommit: string | undefined
  for (const known of [state?.commit, state?.parent]) {
    if (known && commit && !baseCommit) baseCommit = yield* repository.commonAncestor(known, commit)
  }
  const opened = new Map([[commit, head]])
  for (const id of [baseCommit, ...(state?.held.map(({ base }) => base) ?? [])]) {
    if (id && !opened.has(id)) opened.set(id, yield* Effect.orElseSucceed(open(repository, id), () => undefined))
  }
  const snapshotAt = (id: string | undefined) => (id && opened.get(id)?.snapshot) || emptySnapshot
  const base = Object.values(Arr.groupBy(baseCommit ? (state?.held ?? []) : [], ({ base = "" }) => base)).reduce(
    (base, held) => overlaid(base, snapshotAt(held[0].base), new Set(held.map(({ key }) => key))),
    snapshotAt(baseCommit),
  )
  const content = yield* contentOf([...opened.values()].flatMap((one) => one ?? []))
  const found = snapshotAt(commit)
  const theirs = { ...found, skills: yield* withRecordsOf(base.skills, found.skills, content) }

  const ids = new Map(catalog.all(sharedIds))
  const shared = () => own.skills.map((skill) => ({ ...skill, id: ids.get(skill.id) ?? skill.id }))
  const matched = matchAdded(base.skills, shared(), theirs.skills)
  // A skill that was removed and then brought back can share its id with the one that took its place.
  const seen = new Set<string>()
  for (const { id } of own.skills) {
    const known = ids.get(id) ?? id
    const wanted = matched.get(known) ?? known
    const next = seen.has(wanted) ? yield* newId : wanted
    seen.add(next)
    if (next !== known) ids.set(id, next)
  }
  const library = { ...own, skills: shared() }

  const locals = new Map(
    [...ids, ...own.skills.map(({ id }) => [id, ids.get(id) ?? id] as const)].map(([id, to]) => [to, id]),
  )
  const [ownIds, batch] = [new Set(own.skills.map(({ id }) => id)), yield* newId]
  /** An id that a plugin's skill or any other has here cannot be given out again. */
  const localId = (id: string) => {
    const known = locals.get(id)
    if (known && (ownIds.has(known) || !catalog.get(skills, known))) return known
    const local = catalog.get(skills, id) || ids.has(id) || !/^[\w-]+$/.test(id) ? `${batch}-${locals.size}` : id
    locals.set(id, local)
    if (local !== id) ids.set(local, id)
    return local
  }

  const linkable = state?.machine === machine ? (state?.agents ?? []) : []
  const mine = withAgents(library, base, (own, others) => Arr.union(own, Arr.difference(others, linkable)))
  const last = state?.remote === repository.location ? state.parent : undefined
  const isRewritten = last !== undefined && baseCommit !== state?.commit && baseCommit !== last
  return { isRewritten, base, mine, theirs, library, head, baseCommit, content, ids, localId }
})

export type ReadSides = Effect.Effect.Success<ReturnType<typeof readSides>>
