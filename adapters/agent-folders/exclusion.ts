import { mkdirSync } from "node:fs"
import { join } from "node:path"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Disk } from "../../core/delivery/port.js"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { openDatabase } from "../sqlite/driver/open.js"
import { codeOf } from "./attempt.js"

class Held extends Context.Reference<Held>()("skillbook/AgentFolders/Held", { defaultValue: () => false }) {}

const retries = Schedule.upTo(Schedule.spaced("25 millis"), "1 minute")

/** Borrows SQLite's file lock, which the system releases when its process dies, so that none is ever stale. */
export const exclusion =
  (folder: string, notify: (held: boolean) => void): Disk["exclusively"] =>
  (work) =>
    Effect.gen(function* () {
      if (yield* Held) return yield* work
      const failure = (cause: unknown) =>
        codeOf(cause) === "SQLITE_BUSY"
          ? new Failed({ code: "busy", message: "Another Skillbook is writing agents' folders. Try again shortly." })
          : new Failed({ code: "file", message: `Could not lock ${folder}: ${reasonOf(cause)}` })
      const open = () => {
        mkdirSync(folder, { recursive: true, mode: 0o700 })
        return openDatabase(join(folder, "lock"), { timeout: 0 })
      }
      return yield* Effect.acquireUseRelease(
        Effect.try({ try: open, catch: failure }),
        (lock) =>
          Effect.try({ try: () => lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE"), catch: failure }).pipe(
            Effect.retry({ schedule: retries, while: ({ code }) => code === "busy" }),
            Effect.zipRight(
              Effect.acquireUseRelease(
                Effect.sync(() => notify(true)),
                () => Effect.provideService(work, Held, true),
                () => Effect.sync(() => notify(false)),
              ),
            ),
          ),
        (lock) => Effect.sync(() => lock.close()),
      )
    })
