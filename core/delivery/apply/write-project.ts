import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { digestOf, Sha256 } from "../../kernel/digest.js"
import { remedy, type SkillbookError, type Warning } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import { formatLock, pinText } from "../lock/lock.js"
import { openProject, type Project } from "../lock/open-project.js"
import { keyOf, LOCK_FILE } from "../lock/pin.js"
import { blockedPaths, changedSince } from "../plan/move.js"
import { readPin } from "../plan/pins.js"
import { planStep } from "../plan/step.js"
import { AgentFolders } from "../port.js"
import type { PinWrite } from "../state.js"
import type { Applied, Pending } from "./pending.js"
import { applyStep, swapRequests } from "./swaps.js"

const leftAlone = (message: string): Warning => ({
  code: "left-alone",
  message,
  remedies: [remedy("see what differs in that project", "status")],
})

/** Writes one pin's folders. One that fails does not stop the others. */
const writeFolders = Effect.fnUntraced(function* (write: PinWrite, yieldsToEdits: boolean) {
  const [pending, warnings]: [Array<Pending>, Array<Warning>] = [[], []]
  const requests = yield* Effect.catchTag(swapRequests(write.swaps), "NotFound", ({ message }) => {
    warnings.push(leftAlone(`${write.name} was left as it is in ${write.project}. ${message}`))
    return Effect.succeed([])
  })
  for (const request of requests) {
    const step = yield* Effect.either(Effect.tap(planStep(request), applyStep))
    const [blocked] = Either.isRight(step) ? blockedPaths(step.right) : []
    if (Either.isLeft(step)) pending.push({ write, places: [request.place], cause: step.left })
    else if (blocked === undefined) continue
    else if (yieldsToEdits || !request.wanted)
      warnings.push(leftAlone(`${blocked} has changed since, so its folder was left as it is.`))
    else pending.push({ write, places: [request.place], cause: changedSince(blocked) })
  }
  return { pending, warnings }
})

/**
 * Writes pins' folders, and then the lock entries of those that are complete. Where `yieldsToEdits`, an edited folder
 * is left for good; otherwise its write stays pending.
 */
export const writeProject = (
  root: string,
  writes: ReadonlyArray<PinWrite>,
  yieldsToEdits: (write: PinWrite) => boolean,
  known: Project | undefined,
) =>
  Effect.gen(function* () {
    const [disk, sha256, progress] = yield* Effect.all([AgentFolders, Sha256, Progress])
    const [pending, warnings]: [Array<Pending>, Array<Warning>] = [[], []]
    if ((yield* disk.names(root)) === undefined) return { pending, warnings }
    const project = yield* openProject(root, known)
    const pins = new Map(project.pins)
    const locking: Array<PinWrite> = []
    for (const [done, write] of writes.entries()) {
      progress.report({ label: "Writing", done, total: writes.length })
      const entry = pins.get(keyOf(write))
      const locked = entry ? digestOf(sha256, pinText(entry)) : null
      if (locked !== write.lock.to && !write.lock.from.includes(locked)) {
        const message = `${write.name} was left as it is in ${root}, because its entry in ${LOCK_FILE} has changed since.`
        warnings.push(leftAlone(message))
        continue
      }
      const folders = yield* writeFolders(write, yieldsToEdits(write))
      pending.push(...folders.pending)
      warnings.push(...folders.warnings)
      if (folders.pending.length > 0 || locked === write.lock.to) continue
      const next = yield* readPin(write.lock.to)
      if (next) pins.set(keyOf(write), next)
      else if (write.lock.to === null) pins.delete(keyOf(write))
      locking.push(write)
    }
    if (locking.length === 0) return { pending, warnings }

    // An empty lock still tells other clones what to remove, so only undo deletes the file.
    const stays = pins.size > 0 || locking.at(-1)?.action !== "undo"
    const text = stays ? formatLock(pins.values()).replaceAll("\n", project.newline) : undefined
    const saved = yield* Effect.either(disk.writeFile({ root, path: LOCK_FILE }, text, project.lock))
    return { pending: Either.isLeft(saved) ? [...pending, ...allPending(locking, saved.left)] : pending, warnings }
  }).pipe(Effect.catchAll((cause) => Effect.succeed<Applied>({ pending: allPending(writes, cause), warnings: [] })))

const allPending = (writes: ReadonlyArray<PinWrite>, cause: SkillbookError) =>
  writes.map((write): Pending => ({ write, places: write.swaps, cause }))
