import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills, skillsByPlugin } from "../../catalog/skill/tables.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, remedy } from "../../kernel/errors.js"
import type { Event, Fact } from "../../ledger/events/definition.js"
import { idOf } from "../../ledger/events/event-index.js"
import { changeSizes, findEvents } from "../../ledger/events/find-events.js"
import { readCatalog } from "../../ledger/library.js"
import { isBy, type Moment, type Point } from "../../ledger/past/moment.js"
import { project } from "../../ledger/rows/project.js"
import { selecting } from "../../ledger/rows/selection.js"
import type { Table } from "../../ledger/rows/table.js"
import { startOf } from "../changes.js"

/** When a change was made, and the position at which it starts. */
type When = Pick<Event, "position" | "time">

/** A row as one event wrote it. The present version has no `until`. */
export interface Version<A> {
  readonly id: string
  readonly row: A
  readonly event: Event
  readonly from: When
  until?: When
}

/** The versions of one row, oldest first. */
export type History<A> = Arr.NonEmptyReadonlyArray<Version<A>>

/** The rows of a table that a fact puts. */
export const rowsPut = <A>(table: Table<A>, fact: Fact): ReadonlyArray<A> =>
  project(fact).flatMap((write) =>
    write.op === "put" && write.key.startsWith(table.prefix) ? [table.parse(write.value)] : [],
  )

/** The histories of some rows, from what each event wrote, whatever its type. */
export const readHistories = Effect.fnUntraced(function* <A>(table: Table<A>, ids: ReadonlyArray<string>) {
  const histories = new Map(ids.map((id): [string, Array<Version<A>>] => [table.key(id), []]))
  const events = ids.length > 0 ? yield* findEvents(ids) : []
  const sizes = yield* changeSizes(events.map(({ change }) => change))
  for (const event of events) {
    const when = { position: startOf(event, sizes), time: event.time }
    for (const write of project(event)) {
      const versions = write.op === "clear" ? undefined : histories.get(write.key)
      const last = versions?.at(-1)
      if (last) last.until ??= when
      if (write.op === "put") versions?.push({ id: idOf(write.key), row: table.parse(write.value), event, from: when })
    }
  }
  const found: ReadonlyArray<History<A>> = [...histories.values()].filter(Arr.isNonEmptyArray)
  return found
})

export const wasCurrent = ({ from, until }: Version<unknown>, point: Point): boolean =>
  isBy(from, point) && !(until && isBy(until, point))

export const isNamed = (skill: Skill, name: string): boolean =>
  skill.name === name || skillsByPlugin.valuesOf(skill).includes(name)

/** Whether a history ends under this name. */
export const endsAs = (history: History<Skill>, name: string): boolean => isNamed(Arr.lastNonEmpty(history).row, name)

/** The skills that ever had a name: the one that has it now, then those removed with it, then renamed ones. */
export const historiesNamed = Effect.fnUntraced(function* (name: string) {
  const named = (yield* findEvents([name, name.split(":")[0] ?? name]))
    .flatMap((event) => rowsPut(skills, event))
    .filter((skill) => isNamed(skill, name))
  const rank = (history: History<Skill>) => {
    const { row, until } = Arr.lastNonEmpty(history)
    if (!isNamed(row, name)) return 0
    // Where a plugin's skill and command share a name, it is the skill's.
    return (until?.position ?? 2 ** 50) * 2 + Number(row.kind === "skill")
  }
  const histories = yield* readHistories(skills, [...new Set(named.map(({ id }) => id))].reverse())
  return histories.toSorted((a, b) => rank(b) - rank(a))
})

export const noHistory = Effect.fnUntraced(function* (name: string) {
  const all = [...(yield* readCatalog(selecting(skills.all))).all(skills).values()]
  const former = (yield* findEvents([name])).flatMap((event) => rowsPut(skills, event))
  const member = former.find(({ plugin }) => plugin?.id === name)
  const message = member
    ? `${name} is a plugin. Name one of its skills, such as ${name}:${member.asked}.`
    : `No skill named "${name}" has a history.${didYouMean(name, new Set(all.map((skill) => skill.name)))}`
  return yield* new NotFound({ code: "not-found", message, facts: { name } })
})

/** The same, where there must be one. */
export const requireHistories = (name: string) =>
  Effect.flatMap(historiesNamed(name), (found) =>
    Arr.isNonEmptyReadonlyArray(found) ? Effect.succeed(found) : noHistory(name),
  )

/** The skill that had the name at that point. Failing that, one that had it at another time, as it was then. */
export const skillAt = (histories: ReadonlyArray<History<Skill>>, name: string, point: Point): Skill | undefined => {
  const then = histories.flat().flatMap((version) => (wasCurrent(version, point) ? [version.row] : []))
  return then.find((skill) => isNamed(skill, name)) ?? then[0]
}

export const notThereThen = (name: string, at: Moment) =>
  new NotFound({
    code: "not-found",
    message: `${name} was not in the library at ${at}.`,
    facts: { name, at },
    remedies: [remedy("see when it was", "log", { name })],
  })
