import * as Effect from "effect/Effect"
import type { Side } from "../../files/merge.js"
import { together } from "../../ledger/rows/selection.js"
import { type FolderFact, PinChanged } from "../events.js"
import { openProject } from "../lock/open-project.js"
import { keyOf } from "../lock/pin.js"
import { type PlanContext, Planned } from "../plan/context.js"
import { decideLinks, targetsOf, userLayout, writtenLayout } from "../plan/links.js"
import { installedRows } from "../plan/pins.js"
import { changesAnything, planStep, type Step } from "../plan/step.js"
import { subjectByKey, subjectsKeyed } from "../plan/subject.js"
import type { LinkWrite, PinWrite } from "../state.js"
import { installedPins, pinId } from "../tables.js"
import { changeFolders } from "./change-folders.js"
import { finishWrites } from "./finish-writes.js"
import { swapRequests } from "./swaps.js"

interface Merge {
  readonly facts: ReadonlyArray<FolderFact>
  readonly steps: ReadonlyArray<Step>
}

const mergePin = Effect.fnUntraced(function* (context: PlanContext, write: PinWrite, prefer: Side | undefined) {
  const { catalog, machine, collector } = context
  const { project, kind, name, lock } = write
  const steps = yield* Effect.forEach(yield* swapRequests(write.swaps), ({ base, ...request }) =>
    planStep({ ...request, handling: { bases: [base], prefer } }),
  )
  const row = catalog.get(installedPins, pinId({ machine, project, kind, name }))
  const installed = row ? { pin: row.pin, digest: row.digest, copied: row.copied } : null
  const entry = (yield* openProject(project)).pins.get(keyOf(write))
  const fact = PinChanged.make({
    ...{ machine, project, kind, name, action: "update" },
    lock: { from: entry ? collector.pin(entry) : null, to: lock.to },
    installed: { from: installed, to: installed },
    swaps: steps.filter(changesAnything).map((step) => collector.swap(step)),
  })
  const merge: Merge = { facts: [fact], steps }
  return merge
})

const mergeLink = Effect.fnUntraced(function* (context: PlanContext, write: LinkWrite, prefer: Side | undefined) {
  const subject = subjectByKey(context.catalog, write.subject)
  if (!subject) return { facts: [], steps: [] }
  const targets = targetsOf(context.catalog, context.machine, subject)
  const after = yield* userLayout(context.catalog, subject, targets)
  const handling = { base: yield* writtenLayout(subject, after), prefer }
  const merge: Merge = yield* decideLinks(context, "update", [{ subject, targets, after, handling }])
  return merge
})

/**
 * Finishes pending writes, and merges any edit that is in the way of one. That is a change of its own, which stores
 * the edited files first. A write whose merge has conflicts stays pending.
 */
export const mergePending = Effect.fn("mergePending")(function* (prefer?: Side) {
  const applied = yield* finishWrites()
  const blocked = new Set(
    applied.pending.flatMap(({ write, cause }) => (cause.code === "changed-meanwhile" ? [write] : [])),
  )
  if (blocked.size === 0) return applied

  const subjects = [...blocked].flatMap((write) => ("subject" in write ? [write.subject] : []))
  const { merged } = yield* changeFolders(
    Effect.fnUntraced(function* (shared) {
      const facts: Array<FolderFact> = []
      for (const write of blocked) {
        // What cannot be merged must not fail the command, so it is not counted as planned.
        const context = { ...shared, planned: new Planned() }
        const merge: Merge =
          "project" in write ? yield* mergePin(context, write, prefer) : yield* mergeLink(context, write, prefer)
        if (merge.steps.every(({ blocked, conflicts }) => blocked.length + conflicts.length === 0))
          facts.push(...merge.facts)
      }
      return { facts, result: { warnings: [], merged: facts.map(({ data }) => data.name) } }
    }),
    (machine) => together([subjectsKeyed(machine, subjects), installedRows(machine)]),
  )
  const { pending, warnings } = yield* finishWrites()
  const notices = merged.map((name) => ({
    code: "merged",
    message: `The pending write of ${name} is now finished, with your edit merged in.`,
  }))
  return { pending, warnings: [...applied.warnings, ...notices, ...warnings] }
})
