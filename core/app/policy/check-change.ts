import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBase } from "../../catalog/content.js"
import { PinChanged } from "../../delivery/events.js"
import { type Pin, suppliedTo } from "../../delivery/lock/pin.js"
import { carriedBy } from "../../delivery/lock/pinning.js"
import { withPendingBlobs } from "../../delivery/plan/blob-collector.js"
import { readPin } from "../../delivery/plan/pins.js"
import { parsePolicy } from "../../inspect/policy/policy.js"
import type { PolicyFile } from "../../inspect/policy/policy-files.js"
import { readsFiles, refusalFor, type Violation, violationsOf } from "../../inspect/policy/rules.js"
import { Digest, Sha256 } from "../../kernel/digest.js"
import type { ProposedChange } from "../../ledger/gate.js"
import { readBlobs, readCatalog } from "../../ledger/library.js"
import { project } from "../../ledger/rows/project.js"
import { pinCandidate, pluginCandidate, skillCandidate } from "./candidates.js"
import { gainsOf, pinsGained, rowsForGains } from "./gains.js"

/** For a pin that is not being written. A file that the library lacks is known by its name and mode alone. */
const storedFilesOf = (pin: Pin) => {
  const supplied = suppliedTo(pin).map((file) => ({ ...file, digest: Digest.make(file.digest) }))
  return Effect.map(readBlobs(supplied.map(({ digest }) => digest)), (found) => [
    ...supplied.map(({ path, digest, executable = false }) => ({
      path,
      executable,
      bytes: found.get(digest) ?? new Uint8Array(),
    })),
    ...carriedBy(pin),
  ])
}

const pinsIn = Effect.fnUntraced(function* (change: PinChanged) {
  const { lock, installed, project } = change
  const [before, locked, written] = yield* Effect.forEach([lock.from, lock.to, installed.to?.pin ?? null], readPin)
  return pinsGained(change, { before, locked, written }).map((gained) => ({ ...gained, project }))
})

/** Refuses a change that gains what a policy forbids. One that gains nothing passes, even under a broken policy. */
export const checkChange = Effect.fnUntraced(
  function* (found: ReadonlyArray<PolicyFile>, { facts, writes = facts.flatMap(project) }: ProposedChange) {
    const { skills, plugins } = gainsOf(yield* readCatalog(rowsForGains(facts, writes)), facts, writes)
    const pins = (yield* Effect.forEach(facts.filter(PinChanged.is), ({ data }) => pinsIn(data))).flat()
    if (skills.length + plugins.length + pins.length === 0) return

    const [policies, sha256] = [yield* Either.all(found.map(parsePolicy)), yield* Sha256]
    const filesOf = (list: Digest) => (policies.some(readsFiles) ? readBase(list, "") : Effect.succeed([]))
    const violations: Array<Violation> = []
    for (const skill of skills) {
      violations.push(...violationsOf(policies, skillCandidate(sha256, skill, yield* filesOf(skill.digest))))
    }
    for (const { plugin, members } of plugins) {
      violations.push(
        ...violationsOf(policies, pluginCandidate(sha256, plugin, members, yield* filesOf(plugin.digest))),
      )
    }
    for (const { project, pin, list } of pins) {
      const files = yield* list ? filesOf(list) : storedFilesOf(pin)
      violations.push(...violationsOf(policies, pinCandidate(sha256, project, pin, files)))
    }
    yield* refusalFor(violations, "Nothing was changed.") ?? Effect.void
  },
  (checking, _, { blobs }) => withPendingBlobs(blobs, checking),
)
