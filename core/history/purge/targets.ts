import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { NotFound, Refused, remedy, retryWith } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { findEvents } from "../../ledger/events/find-events.js"
import { referencesOf } from "../../ledger/events/references.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import type { Moment } from "../../ledger/past/moment.js"
import {
  endsAs,
  historiesNamed,
  noHistory,
  notThereThen,
  readHistories,
  rowsPut,
  skillAt,
  type Version,
  wasCurrent,
} from "../versions/versions.js"

/** What a purge takes. */
export interface Targets {
  readonly name: string
  readonly skills: ReadonlyArray<Version<Skill>>
  /** The other versions of the same skills, which stay. */
  readonly spared: ReadonlyArray<Version<Skill>>
  /** A plugin's version cannot come back without one of its skills, so it goes with the first of them. */
  readonly plugins: ReadonlyArray<Version<Plugin>>
  /** The events that stored copies on their way to or from folders: renamed, edited, or whole in a lock entry. */
  readonly deliveries: ReadonlyArray<Event>
}

export const deliveredBy = ({ definition, data }: Event) => definition.delivers?.(data)

/** The deliveries under a name that are of these versions. With `all`: any that are not of another skill of that name. */
const deliveriesOf = Effect.fnUntraced(function* (
  kind: "skill" | "plugin",
  name: string,
  versions: ReadonlyArray<Version<Skill | Plugin>>,
  all: boolean,
) {
  const others = (kind === "skill" && all ? (yield* historiesNamed(name)).flat() : []).filter(
    ({ row }) => row.name === name && !versions.some((version) => version.row.id === row.id),
  )
  return (yield* findEvents([name])).filter((event) => {
    const delivered = deliveredBy(event)
    if (delivered?.kind !== kind || delivered.name !== name) return false
    const during = (version: Version<unknown>) => wasCurrent(version, { position: event.position })
    const named = referencesOf(event).map(({ digest }) => digest)
    return (
      (all ? !others.some(during) : versions.some(during)) || versions.some(({ row }) => named.includes(row.digest))
    )
  })
})

/** For a skill or plugin that came only through a project's lock file, and was never in the library. */
const deliveredOnly = Effect.fnUntraced(function* (name: string, at: Moment | undefined) {
  const wasPlugin = (yield* readHistories(plugins, [name])).length > 0
  const deliveries = [
    ...(yield* deliveriesOf("skill", name, [], true)),
    ...(wasPlugin ? [] : yield* deliveriesOf("plugin", name, [], true)),
  ]
  if (deliveries.length > 0) {
    const targets: Targets = { name, skills: [], spared: [], plugins: [], deliveries }
    return at === undefined ? targets : yield* notThereThen(name, at)
  }
  const renamed = (yield* historiesNamed(name))[0]?.at(-1)?.row.name
  if (renamed === undefined) return yield* noHistory(name)
  return yield* new NotFound({
    code: "not-found",
    message: `${name} was renamed ${renamed}. Its whole history is purged by that name.`,
    facts: { name, renamed },
  })
})

/**
 * A purge takes one version that is no longer current, or every skill whose last name this was. It takes them even if
 * they were purged before: what held their content then may have gone since.
 */
export const chooseTargets = Effect.fnUntraced(function* (name: string, at: Moment | undefined) {
  const histories = (yield* historiesNamed(name)).filter((history) => endsAs(history, name))
  const last = histories[0]?.at(-1)
  if (!last) return yield* deliveredOnly(name, at)
  const current = last.until ? undefined : last.row
  const one = at === undefined ? undefined : skillAt(histories, name, yield* pointOf(at))
  if (at !== undefined && !one) return yield* notThereThen(name, at)
  if (current?.plugin && (!one || one.digest === current.digest)) {
    const { id } = current.plugin
    return yield* new Refused({
      code: "read-only",
      message: `${name} belongs to plugin ${id}.`,
      facts: { name, plugin: id },
      remedies: [
        remedy("remove the plugin first", "pluginRemove", { id }),
        retryWith("purge an earlier version", { at: null }),
      ],
    })
  }
  if (one && one.digest === current?.digest) {
    const message = `That is the current version of ${name}.\nEdit it first, or purge the whole skill.`
    return yield* new Refused({ code: "read-only", message, facts: { name } })
  }

  const [spared, taken] = Arr.partition(histories.flat(), ({ row }) => !one || row.digest === one.digest)
  const isTaken = ({ id, digest }: Skill) => taken.some(({ row }) => row.id === id && row.digest === digest)
  const owners = yield* readHistories(plugins, Arr.dedupe(taken.flatMap(({ row }) => row.plugin?.id ?? [])))
  const takenPlugins = owners.flat().filter(({ event }) => rowsPut(skills, event).some(isTaken))
  const deliveries = yield* Effect.all([
    ...Arr.dedupe(taken.map(({ row }) => row.name)).map((name) => deliveriesOf("skill", name, taken, !one)),
    ...owners.map(([{ row }]) => deliveriesOf("plugin", row.id, takenPlugins, !one)),
  ])
  const targets: Targets = {
    name: last.row.name,
    skills: taken,
    spared,
    plugins: takenPlugins,
    deliveries: deliveries.flat(),
  }
  return targets
})
