import * as Effect from "effect/Effect"
import { memoryStore } from "../../../adapters/memory/store.js"
import { writeBackup } from "../../../core/history/backup/backup.js"
import { backupIn } from "../../../core/history/backup/frames.js"
import { checkBackup, readBackup } from "../../../core/history/backup/restore-backup.js"
import { Progress } from "../../../core/kernel/progress.js"
import type { openRuntime } from "../../embed/open.js"
import type { Backups } from "./backend.js"

export type Run = Awaited<ReturnType<typeof openRuntime>>["run"]

export const browserBackups = (run: Run, erase: () => Promise<void>): Backups => ({
  save: (write) => run(writeBackup((chunks) => Effect.sync(() => chunks.forEach(write)))),
  restore: (file, report) => run(Effect.provideService(readBackup(backupIn(file, file.name)), Progress, { report })),
  erase: async (next) => {
    if (next) {
      const intoEmptyStore = Effect.provide(checkBackup(backupIn(next.file, next.file.name)), memoryStore())
      await run(Effect.provideService(intoEmptyStore, Progress, next))
    }
    await erase()
  },
})
