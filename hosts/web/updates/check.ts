import { signal } from "@preact/signals"
import * as Arr from "effect/Array"
import type { Reviewed } from "../../../core/delivery/update/reviewed.js"
import type { Output } from "../backend/backend.js"
import { announce, call, change } from "../backend/library.js"
import { words } from "./text.js"

export type Report = Output<"update">
export type Conflicted = Report["conflicts"][number]
export type Update = Report["updated"][number] | Conflicted

export const keyOf = ({ kind, name }: Pick<Update, "kind" | "name">) => `${kind} ${name}`

export type Versions = ReadonlyMap<string, string>

/** What the library holds now, by `keyOf`. A check says nothing of a skill whose version has changed since. */
export const readVersions = async (): Promise<Versions> => {
  const [skills, plugins] = await Promise.all([call("list", {}), call("pluginList", {})])
  return new Map([
    ...skills.map((skill) => [`${skill.kind} ${skill.name}`, skill.digest + skill.updatedAt] as const),
    ...plugins.map((plugin) => [`plugin ${plugin.id}`, plugin.digest + plugin.updatedAt] as const),
  ])
}

export interface Check {
  readonly report: Report
  readonly versions: Versions
  readonly time: string
}

/** Sources are asked only when the user says so, and the answer outlives the screen. */
export const lastCheck = signal<Check | undefined>(undefined)

/** Settling a conflict in the library can bring up another in an edited folder, which no dry run shows. */
const withPlacesFrom = (later: ReadonlyArray<Conflicted>) => (one: Conflicted) => {
  const more = later.find((other) => keyOf(other) === keyOf(one) && other.sourceDigest === one.sourceDigest)
  return { ...one, places: Arr.unionWith(one.places, more?.places ?? [], (a, b) => a.id === b.id) }
}

export const check = async (later: ReadonlyArray<Conflicted> = []) => {
  const versions = await readVersions()
  const report = await call("update", { dryRun: true, keepGoing: true })
  const conflicts = report.conflicts.map(withPlacesFrom(later))
  lastCheck.value = { report: { ...report, conflicts }, versions, time: new Date().toISOString() }
}

/** What the last update had to say. */
export const notes = signal<ReadonlyArray<string>>([])

/** Takes these as one change. One that is no longer as it was shown is left, and shown anew. */
export const take = async (updates: ReadonlyArray<Update>, choices?: Reviewed["choices"]) => {
  const reviewed = updates.map(({ name, sourceDigest }) => ({ name, sourceDigest, choices }))
  const done = await change("update", { names: updates.map(({ name }) => name), reviewed })
  const taken = done.updated.map(({ name }) => name)
  const left = updates.map(({ name }) => name).filter((name) => !taken.includes(name))
  if (taken.length > 0) announce(words().updated(taken), done)
  notes.value = [
    ...(taken.length > 0 && left.length > 0 ? [words().notTaken(left)] : []),
    ...[...done.skipped, ...done.unreachable].map(({ name, reason }) => `${name}: ${reason}`),
    ...done.warnings.map(({ message }) => message),
  ]
  if (left.length > 0) await check(done.conflicts)
  if (taken.length === 0) throw new Error(words().notTaken(left))
}
