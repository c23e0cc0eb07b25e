import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Disk } from "../../core/delivery/port.js"
import { lockFolder } from "../filesystem/lock-folder.js"

class Held extends Context.Reference<Held>()("skillbook/AgentFolders/Held", { defaultValue: () => false }) {}

export const exclusion =
  (folder: string, notify: (held: boolean) => void): Disk["exclusively"] =>
  (work) =>
    Effect.gen(function* () {
      if (yield* Held) return yield* work
      const lock = lockFolder(folder, "Another Skillbook is writing agents' folders. Try again shortly.")
      const held = Effect.acquireUseRelease(
        Effect.sync(() => notify(true)),
        () => Effect.provideService(work, Held, true),
        () => Effect.sync(() => notify(false)),
      )
      return yield* Effect.scopedWith((scope) => Effect.zipRight(Scope.extend(lock, scope), held))
    })
