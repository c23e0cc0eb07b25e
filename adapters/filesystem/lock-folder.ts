import { mkdirSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Schedule from "effect/Schedule"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { openDatabase } from "../sqlite/driver/open.js"

const retries = Schedule.upTo(Schedule.spaced("25 millis"), "1 minute")

/**
 * Holds a folder until the scope closes. It borrows SQLite's file lock, which the system releases when its process
 * dies, so that none is ever stale.
 */
export const lockFolder = Effect.fnUntraced(function* (folder: string, busy: string) {
  const failure = (cause: unknown) =>
    Predicate.hasProperty(cause, "code") && cause.code === "SQLITE_BUSY"
      ? new Failed({ code: "busy", message: busy })
      : new Failed({ code: "file", message: `Could not lock ${folder}: ${reasonOf(cause)}` })
  const open = () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return openDatabase(join(folder, "lock"), { timeout: 0 })
  }
  const lock = yield* Effect.acquireRelease(Effect.try({ try: open, catch: failure }), (opened) =>
    Effect.sync(() => opened.close()),
  )
  const take = Effect.try({ try: () => lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE"), catch: failure })
  yield* Effect.retry(take, { schedule: retries, while: ({ code }) => code === "busy" })
})
