import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { findSkill, lookUp } from "../../catalog/skill/find.js"
import { skillSwitches, skills } from "../../catalog/skill/tables.js"
import { threadStream } from "../../conversation/threads/stream.js"
import { Caller } from "../../kernel/caller.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { describe } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { currentCatalog, Library } from "../../ledger/library.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import { project } from "../../ledger/rows/project.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { historiesNamed, readHistories } from "../versions/versions.js"
import type { LogEntry, LogRequest } from "./log.js"
import { visibleTo } from "./visible.js"

const threadOf = (stream: string) =>
  stream.startsWith("thread/") ? decodeURIComponent(stream.slice(stream.lastIndexOf("/") + 1)) : undefined

const entryOf = (event: Event): LogEntry => {
  const { position, type, time, actor, change, data, stream } = event
  return { position, type, time, actor, change, data, ...describe(event), thread: threadOf(stream) }
}

/** A whole type name, or else every type that holds the word. */
const typesLike = (typed: string, all: ReadonlyArray<string>) => {
  const word = typed.trim().toLowerCase()
  const exact = all.filter((type) => type.toLowerCase() === word)
  const types = exact.length > 0 ? exact : all.filter((type) => type.toLowerCase().includes(word))
  const message = `There is no event type "${typed}".${didYouMean(typed, all) || ` The types are ${all.join(", ")}.`}`
  return types.length > 0 ? Effect.succeed(types) : new Misused({ code: "usage", message })
}

/** Finds a skill's events by its name at the time, and by its id, which follows it through renames. */
const isAbout = Effect.fnUntraced(function* (name: string) {
  const catalog = yield* currentCatalog
  const skill =
    lookUp(catalog, name) ?? Either.getOrUndefined(historiesNamed(catalog, yield* readHistories, name))?.[0].latest
  const keys = skill ? [skills.key(skill.id), skillSwitches.key(skill.id)] : []
  return (event: Event) =>
    describe(event).names.includes(skill?.name ?? name) ||
    (Predicate.hasProperty(event.data, "id") && event.data.id === skill?.id) ||
    (event.stream === CATALOG && project(event).some((write) => write.op !== "clear" && keys.includes(write.key)))
})

export const logEntries = Effect.fn("log")(function* ({
  name,
  thread,
  library,
  type,
  since,
  before,
  limit = 100,
}: typeof LogRequest.Type) {
  const caller = yield* Caller
  const point = since === undefined ? undefined : yield* pointOf(since)
  const from = point && "time" in point ? point.time : ""
  const about = name === undefined ? () => true : yield* isAbout(name)
  const visible = visibleTo(caller)
  const most = limit || Number.POSITIVE_INFINITY
  const found: Array<Event> = []
  const query = {
    stream: thread === undefined ? (library ? CATALOG : undefined) : threadStream(caller.owner, thread),
    types:
      type === undefined
        ? undefined
        : yield* typesLike(type, [...(yield* (yield* Library).domains.definitions).events.keys()]),
    after: point && "position" in point ? point.position : undefined,
    before,
  }
  yield* scanEvents({ ...query, newestFirst: true, firstPage: most }, (page) =>
    Effect.sync(() =>
      page.every((event) => {
        if (event.time < from) return false
        if (visible(event.stream) && about(event)) found.push(event)
        return found.length < most
      }),
    ),
  )
  const unfiltered = Object.values(query).every((filter) => filter === undefined) && !point
  if (found.length === 0 && name !== undefined && unfiltered) yield* findSkill(yield* currentCatalog, name)
  return found.reverse().map(entryOf)
})
