import * as Effect from "effect/Effect"
import { digestOf, Sha256 } from "../../kernel/digest.js"
import { Progress } from "../../kernel/progress.js"
import type { PinChanged } from "../events.js"
import { formatLock, pinText } from "../lock/lock.js"
import { openProject } from "../lock/open-project.js"
import { keyOf, LOCK_FILE } from "../lock/pin.js"
import { blockedPaths } from "../plan/move.js"
import { readPin } from "../plan/pins.js"
import { AgentFolders } from "../port.js"
import { applySwaps } from "./apply-swaps.js"

/** Brings a project's folders and then its lock in step with events. Gives what it had to leave, in words. */
export const followProject = Effect.fnUntraced(function* (root: string, events: ReadonlyArray<PinChanged>) {
  const [disk, sha256, progress] = yield* Effect.all([AgentFolders, Sha256, Progress])
  if ((yield* disk.names(root)) === undefined) return []
  const project = yield* openProject(root)
  const pins = new Map(project.pins)
  const left: Array<string> = []
  let relocked = false
  for (const [done, { lock, swaps, ...pin }] of events.entries()) {
    progress.report({ label: "Writing", done, total: events.length })
    const entry = pins.get(keyOf(pin))
    const present = entry ? digestOf(sha256, pinText(entry)) : null
    if (present !== lock.from && present !== lock.to) {
      left.push(`${pin.name} was left as it is in ${root}, because its entry in ${LOCK_FILE} has changed since.`)
      continue
    }
    for (const path of (yield* applySwaps(swaps)).flatMap(blockedPaths)) {
      left.push(`${path} has changed since, so its folder was left as it is. "skillbook status" in ${root} shows more.`)
    }
    if (present === lock.to) continue
    const next = yield* readPin(lock.to)
    if (next) pins.set(keyOf(pin), next)
    else if (lock.to === null) pins.delete(keyOf(pin))
    relocked = true
  }
  // An empty lock still tells other clones what to remove, so only undo takes the file away.
  const stays = pins.size > 0 || events.at(-1)?.action !== "undo"
  const text = () => formatLock(pins.values()).replaceAll("\n", project.newline)
  if (relocked) yield* disk.writeFile({ root, path: LOCK_FILE }, stays ? text() : undefined)
  return left
})
