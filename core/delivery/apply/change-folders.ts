import * as Effect from "effect/Effect"
import type { Blob } from "../../kernel/digest.js"
import { Failed, Refused, remedy, type Warning } from "../../kernel/errors.js"
import { change } from "../../ledger/change.js"
import type { Fact } from "../../ledger/events/definition.js"
import { Follower, nobody } from "../../ledger/follower.js"
import type { Selection } from "../../ledger/rows/selection.js"
import { formatLock } from "../lock/lock.js"
import { openProject, type Project } from "../lock/open-project.js"
import { keyOf, LOCK_FILE } from "../lock/pin.js"
import { withPendingBlobs } from "../plan/blob-collector.js"
import { type PlanContext, Planned, planContext } from "../plan/context.js"
import { AgentFolders } from "../port.js"
import { finishWrites } from "./finish-writes.js"
import type { Pending } from "./pending.js"
import { pendingRemedies, warningsOf } from "./pending.js"

export interface Outcome<A> {
  readonly facts: ReadonlyArray<Fact>
  readonly result: A
}

const isPlanned = ({ project, pins, subjects }: Planned, { write }: Pending) =>
  "project" in write ? write.project === project?.root && pins.has(keyOf(write)) : subjects.has(write.subject)

const notWritten = (pending: Pending) =>
  new Failed({
    code: "file",
    message: `${pending.cause.message}\nThe change is in the library, and its write is pending.`,
    remedies: [...pendingRemedies(pending), remedy("take the change back", "undo")],
  })

/** Holds the folder lock during a change, then writes the folders. It fails unless all that it planned is written. */
export const withFolders = <A extends { readonly warnings: ReadonlyArray<Warning> }, E, R>(
  work: (machine: string, planned: Planned) => Effect.Effect<A, E, R>,
  blobsInMemory: () => ReadonlyArray<Blob> = () => [],
) =>
  Effect.flatMap(AgentFolders, (disk) =>
    disk.exclusively(
      Effect.gen(function* () {
        const earlier = yield* finishWrites()
        const planned = new Planned()
        const result = yield* Effect.provideService(work(yield* disk.enrol, planned), Follower, nobody)
        const applied = yield* withPendingBlobs(blobsInMemory(), finishWrites(planned))
        const own = applied.pending.find((pending) => isPlanned(planned, pending))
        if (own) return yield* notWritten(own)
        return { ...result, warnings: [...result.warnings, ...earlier.warnings, ...warningsOf(applied)] }
      }),
    ),
  )

/** Without a selection, `decide` gets the whole catalog. */
export const changeFolders = <A extends { readonly warnings: ReadonlyArray<Warning> }, E, R>(
  decide: (context: PlanContext, now: string) => Effect.Effect<Outcome<A>, E, R>,
  selection?: (machine: string) => Selection | undefined,
) =>
  withFolders((machine, planned) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const context = yield* planContext(catalog, machine, planned)
        return { ...(yield* decide(context, now)), blobs: context.collector.blobs }
      }),
      { catalog: selection?.(machine) },
    ),
  )

/** For a decision that fetched or asked because of a lock that it read earlier. */
export const requireSameLock = Effect.fnUntraced(function* (project: Project) {
  const now = yield* openProject(project.root, project)
  if (now === project || formatLock(now.pins.values()) === formatLock(project.pins.values())) return
  const message = `${LOCK_FILE} changed while this was running. Run it again. Nothing was changed.`
  return yield* new Refused({ code: "changed-meanwhile", message })
})
