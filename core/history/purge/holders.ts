import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { plugins } from "../../catalog/plugin/tables.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { installedPins } from "../../delivery/tables.js"
import { type Digest, hexOf } from "../../kernel/digest.js"
import { type Event, isUnknown } from "../../ledger/events/definition.js"
import { idOf, keysWritten } from "../../ledger/events/event-index.js"
import { findEvents } from "../../ledger/events/find-events.js"
import { newerData } from "../../ledger/events/format.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { type Reference, referencesOf } from "../../ledger/events/references.js"
import { Library } from "../../ledger/library.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { prefixOf, type Table } from "../../ledger/rows/table.js"
import { SkillPurged } from "../events.js"
import { readHistories, rowsPut, type Version } from "../versions/versions.js"
import { contentsOf, goneAmong, neededBy } from "./purged.js"
import { deliveredBy, type Targets } from "./targets.js"

/** Tells what is left once these targets, and those of every earlier purge, are gone. */
export const survivorsOf = Effect.fnUntraced(function* (targets: Targets) {
  const purges: Array<Event<typeof SkillPurged>> = []
  yield* scanEvents({ stream: CATALOG, of: [SkillPurged] }, (page) => Effect.sync(() => purges.push(...page)))
  const since = ({ position }: Event) => purges.flatMap((purge) => (purge.position > position ? [purge.data] : []))
  const taken = new Set(targets.deliveries.map(({ position }) => position))
  return {
    /** Of a skill as an event wrote it. */
    hasSkill: ({ row, event }: Pick<Version<Skill>, "row" | "event">) =>
      !targets.skills.some((target) => target.row.id === row.id && target.row.digest === row.digest) &&
      !since(event).some(({ id, versions }) => id === row.id && versions.includes(hexOf(row.digest))),
    hasDelivery: (event: Event) => {
      const name = deliveredBy(event)?.name
      if (name === undefined || name === targets.name || taken.has(event.position)) return false
      if (targets.plugins.some(({ id }) => id === name)) return false
      return !since(event).some((purge) => purge.name === name)
    },
  }
})
export type Survivors = Effect.Effect.Success<ReturnType<typeof survivorsOf>>

/** A version goes by its name while it is current, and otherwise by where it began too. */
export const labelOf = (name: string, { from, until }: Version<unknown>): string =>
  until ? `${name} at ${from.position}` : name

export const projectLabel = (project: string): string => `the project ${project}`

interface Holder {
  readonly label: string
  readonly needs: ReadonlyArray<Reference>
}

/** Every surviving version of a skill or plugin that these events wrote, and every other such row that is still there. */
const rowsWrittenBy = Effect.fnUntraced(function* (events: ReadonlyArray<Event>, { hasSkill }: Survivors) {
  const { tables } = yield* (yield* Library).domains.definitions
  const keys = Arr.groupBy(new Set(events.flatMap(keysWritten)), prefixOf)
  const holders = <A>(table: Table<A>, label: (version: Version<A>) => string | false) =>
    Effect.map(readHistories(table, keys[table.prefix]?.map(idOf) ?? []), (histories) =>
      histories.flat().flatMap((version): ReadonlyArray<Holder> => {
        const text = label(version)
        return text ? [{ label: text, needs: neededBy(table.schema, version.row) }] : []
      }),
    )
  const isWhole = (event: Event) => rowsPut(skills, event).every((row) => hasSkill({ row, event }))
  const named: ReadonlyArray<Table<unknown>> = [skills, plugins, installedPins]
  const found = yield* Effect.all([
    holders(skills, (version) => hasSkill(version) && labelOf(version.row.name, version)),
    holders(plugins, (version) => isWhole(version.event) && labelOf(`plugin ${version.id}`, version)),
    holders(installedPins, ({ row, until }) => !until && projectLabel(row.project)),
    ...[...tables.values()]
      .filter((table) => !named.includes(table))
      .map((table) => holders(table, ({ id, until }) => !until && `${table.prefix.slice(0, -1)} ${id}`)),
  ])
  return found.flat()
})

/** What other skills' deliveries stored, which may be the only copy of someone's edit. */
const deliveriesAmong = Effect.fnUntraced(function* (events: ReadonlyArray<Event>, { hasDelivery }: Survivors) {
  const all = events.filter(hasDelivery).map(
    (event): Holder => ({
      label: `${deliveredBy(event)?.name} as linked at ${event.position}`,
      needs: referencesOf(event),
    }),
  )
  const gone = new Set(yield* goneAmong(all.flatMap(({ needs }) => needs.map(({ digest }) => digest))))
  return all.filter(({ needs }) => !needs.some(({ digest }) => gone.has(digest)))
})

/** Who keeps each of these blobs from being erased. The index gives every event that names one, even within a list. */
export const holdersOf = Effect.fnUntraced(function* (blobs: ReadonlyArray<Digest>, survivors: Survivors) {
  const events = yield* findEvents(blobs)
  const unknown = events.find((event) => isUnknown(event) && JSON.stringify(event.data)?.includes("sha256:"))
  if (unknown) return yield* newerData(`an event of the type ${unknown.type} that may need the same content`)
  const [rows, deliveries] = [yield* rowsWrittenBy(events, survivors), yield* deliveriesAmong(events, survivors)]
  const contents = yield* contentsOf([...rows, ...deliveries].flatMap(({ needs }) => needs))
  const holders = new Map<Digest, Set<string>>()
  for (const { label, needs } of rows) {
    for (const blob of needs.flatMap(contents)) holders.set(blob, (holders.get(blob) ?? new Set<string>()).add(label))
  }
  // A delivery is named only where nothing else holds the blob.
  for (const { label, needs } of deliveries) {
    for (const blob of needs.flatMap(contents)) if (!holders.has(blob)) holders.set(blob, new Set([label]))
  }
  return holders
})
