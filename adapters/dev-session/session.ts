import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { namesIn, type Served } from "../../core/app/dev/served.js"
import type { LoadedFile } from "../../core/files/tree/tree.js"
import { Refused, type Warning } from "../../core/kernel/errors.js"
import { attempt, codeOf, unlessAbsent } from "../agent-folders/attempt.js"
import { exclusion } from "../agent-folders/exclusion.js"
import { isTakenByDev, isThere } from "../agent-folders/set-aside.js"
import { stateIn } from "../agent-folders/state-paths.js"
import { type Database, pragma } from "../sqlite/driver/driver.js"
import { openDatabase } from "../sqlite/driver/open.js"
import { giveBack, type Kept, stampOf, take, writeCopy } from "./copies.js"
import { readServed, writeServed } from "./served.js"
import { listSessions, sessionsIn } from "./state.js"

/** A line of a session's journal. Each is written before what it announces. */
const Entry = Schema.parseJson(
  Schema.Union(
    Schema.Struct({ taking: Schema.String, existing: Schema.String }),
    Schema.Struct({ writing: Schema.Array(Schema.String) }),
    Schema.Struct({ gaveBack: Schema.String }),
  ),
)

const journalIn = (session: string) => join(session, "journal")

const note = (session: string, entry: typeof Entry.Type) =>
  appendFileSync(journalIn(session), `\n${JSON.stringify(entry)}`, { flush: true })

/** What a session holds. A line that a kill cut short announced nothing that happened. */
const holdingsOf = (home: string, session: string) => {
  const [places, written] = [new Map<string, string>(), new Set<string>()]
  const lines = unlessAbsent(() => readFileSync(journalIn(session), "utf8").split("\n")) ?? []
  for (const entry of lines.flatMap((line) => Option.toArray(Schema.decodeOption(Entry)(line)))) {
    if ("taking" in entry) places.set(entry.taking, entry.existing)
    else if ("gaveBack" in entry) places.delete(entry.gaveBack)
    else for (const stamp of entry.writing) written.add(stamp)
  }
  return { places, written, keepIn: join(home, "dev-edits") }
}

const keptWarning = ({ place, keptIn }: Kept): Warning => ({
  code: "dev-copy-edited",
  message: `${place} was a dev copy, and something else changed it. That version is saved in ${keptIn}.`,
})

const giveBackAllBut = (home: string, session: string, staying: ReadonlyMap<string, unknown> = new Map()) => {
  const holdings = holdingsOf(home, session)
  return [...holdings.places].reverse().flatMap(([place, existing]) => {
    if (staying.has(place)) return []
    const kept = giveBack(place, existing, holdings)
    note(session, { gaveBack: place })
    return kept
  })
}

const withFolderLock = <A>(home: string, doing: string, work: () => A) =>
  exclusion(stateIn(home), () => {})(attempt(doing, work))

/** A session holds SQLite's lock on this file, which the system releases when its process dies. */
const lockIn = (session: string) => join(session, "lock")

const isRunning = (session: string) => {
  let lock: Database | undefined
  try {
    lock = openDatabase(lockIn(session), { timeout: 0, fileMustExist: true })
    pragma(lock, "user_version")
    return false
  } catch (cause) {
    return codeOf(cause) === "SQLITE_BUSY"
  } finally {
    lock?.close()
  }
}

/** Puts back what was there before each session that no longer runs. */
export const endStoppedSessions = Effect.fnUntraced(
  function* (home: string) {
    const stopped = () => listSessions(home).filter((session) => !isRunning(session))
    if ((yield* attempt(`read ${sessionsIn(home)}`, stopped)).length === 0) return
    const end = (session: string) => {
      const kept = giveBackAllBut(home, session)
      rmSync(session, { recursive: true })
      return kept
    }
    const kept = yield* withFolderLock(home, "put back what dev had set aside", () => stopped().flatMap(end))
    for (const one of kept) yield* Effect.logWarning(keptWarning(one).message)
  },
  Effect.catchAll(({ message }) => Effect.logWarning(message)),
)

const refuseClash = (others: ReadonlyArray<Served>, served: Served, taken: string | undefined) => {
  for (const other of others) {
    const name = namesIn(served).find((one) => namesIn(other).includes(one))
    if (name)
      throw new Refused({
        code: "name-taken",
        message: `Another dev is serving ${name}, from ${other.source}. End that one first.`,
      })
  }
  if (taken)
    throw new Refused({ code: "name-taken", message: `Another dev has a copy at ${taken}. End that one first.` })
}

const nearestExisting = (folder: string): string => (isThere(folder) ? folder : nearestExisting(dirname(folder)))

/** A session that lasts until the scope closes. */
export const openSession = Effect.fnUntraced(function* (home: string) {
  const begin = () => {
    mkdirSync(sessionsIn(home), { recursive: true })
    const folder = mkdtempSync(join(sessionsIn(home), "session-"))
    return { folder, lock: openDatabase(lockIn(folder)).exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE") }
  }
  const { folder: session } = yield* Effect.acquireRelease(
    withFolderLock(home, `write in ${sessionsIn(home)}`, begin),
    ({ lock }) =>
      Effect.andThen(
        Effect.sync(() => lock.close()),
        endStoppedSessions(home),
      ),
  )

  /** Serves this version, with these files at these absolute paths, and gives back every other place. */
  const show = (served: Served, copies: ReadonlyMap<string, ReadonlyArray<LoadedFile>>) =>
    withFolderLock(home, "write the dev copies", () => {
      const { places, written } = holdingsOf(home, session)
      const added = [...copies.keys()].filter((place) => !places.has(place))
      refuseClash(readServed(listSessions(home).filter((other) => other !== session)), served, added.find(isTakenByDev))
      const kept = giveBackAllBut(home, session, copies)
      const writing = [...copies.values()]
        .flat()
        .map(stampOf)
        .filter((stamp) => !written.has(stamp))
      note(session, { writing })
      for (const place of added) note(session, { taking: place, existing: nearestExisting(dirname(place)) })
      const holdings = holdingsOf(home, session)
      for (const [place, files] of copies) {
        if (!isTakenByDev(place)) take(place)
        kept.push(...writeCopy(place, files, holdings))
      }
      writeServed(session, served)
      return kept.map(keptWarning)
    })
  return { folder: session, show }
})
