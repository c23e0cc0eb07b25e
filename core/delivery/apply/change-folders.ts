import * as Effect from "effect/Effect"
import { type Blob, Sha256 } from "../../kernel/digest.js"
import { Refused, type Warning } from "../../kernel/errors.js"
import { change } from "../../ledger/change.js"
import type { Fact } from "../../ledger/events/definition.js"
import { Follower, nobody } from "../../ledger/follower.js"
import { formatLock } from "../lock/lock.js"
import { openProject, type Project } from "../lock/open-project.js"
import { LOCK_FILE } from "../lock/pin.js"
import { BlobCollector, withPendingBlobs } from "../plan/blob-collector.js"
import type { PlanContext } from "../plan/pins.js"
import { AgentFolders } from "../port.js"
import { follow } from "./follow.js"

export interface Outcome<A> {
  readonly facts: ReadonlyArray<Fact>
  readonly result: A
}

/** Runs a change with the folders to itself, and unlike other changes fails if they then cannot be written. */
export const withFolders = <A extends { readonly warnings: ReadonlyArray<Warning> }, E, R>(
  work: (known: Pick<PlanContext, "machine" | "written">) => Effect.Effect<A, E, R>,
  atHand: () => ReadonlyArray<Blob> = () => [],
) =>
  Effect.flatMap(AgentFolders, (disk) =>
    disk.exclusively(
      Effect.gen(function* () {
        const before = yield* follow
        const result = yield* Effect.provideService(
          work({ machine: yield* disk.enrol, written: before.written }),
          Follower,
          nobody,
        )
        const { warnings, failures } = yield* withPendingBlobs(atHand(), follow)
        const fresh = failures.find(({ message }) => !before.failures.some((old) => old.message === message))
        if (fresh) return yield* fresh
        const pending = failures.map(({ code, message }) => ({ code, message }))
        return { ...result, warnings: [...result.warnings, ...warnings, ...pending] }
      }),
    ),
  )

export const changeFolders = <A extends { readonly warnings: ReadonlyArray<Warning> }, E, R>(
  decide: (context: PlanContext, now: string) => Effect.Effect<Outcome<A>, E, R>,
) =>
  withFolders((known) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const collector = new BlobCollector(yield* Sha256)
        const outcome = yield* decide({ ...known, catalog, collector }, now)
        return { ...outcome, blobs: collector.blobs }
      }),
    ),
  )

/** For a decision that fetched or asked on the strength of a lock that it read earlier. */
export const requireSameLock = Effect.fnUntraced(function* (project: Project) {
  const now = yield* openProject(project.root)
  if (formatLock(now.pins.values()) === formatLock(project.pins.values())) return
  const message = `${LOCK_FILE} changed while this was running. Run it again. Nothing was changed.`
  return yield* new Refused({ code: "changed-meanwhile", message })
})
