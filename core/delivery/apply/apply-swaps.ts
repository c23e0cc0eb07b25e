import * as Effect from "effect/Effect"
import { readFiles } from "../../catalog/content.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { type Digest, Sha256 } from "../../kernel/digest.js"
import type { Swap } from "../events.js"
import { exactly } from "../plan/fingerprints.js"
import { addressOf, replaceableOf } from "../plan/layout.js"
import { changesAnything, planStep, type Step } from "../plan/step.js"
import { AgentFolders } from "../port.js"

/** Carries out a step unless it is blocked. With nothing to write, it clears what an interrupted try may have left. */
export const take = (step: Step) =>
  Effect.flatMap(AgentFolders, (disk) =>
    step.blocked.length === 0 && changesAnything(step)
      ? disk.rewrite(step.place, step.rewrite)
      : disk.sweep(step.place),
  )

/**
 * Makes swaps on disk. A file is replaced only while it is byte for byte the one that the swap recorded, so this is
 * safe long after the event, and again after an interruption.
 */
export const applySwaps = Effect.fnUntraced(function* (swaps: ReadonlyArray<Swap>) {
  const fingerprint = exactly(yield* Sha256)
  const lists = new Map<Digest | undefined, ReadonlyArray<LoadedFile>>([[undefined, []]])
  const steps: Array<Step> = []
  for (const { root, path, from, to } of swaps) {
    const place = { root, path }
    for (const list of [from.digest, to.digest]) {
      if (list && !lists.has(list)) lists.set(list, yield* readFiles(list, addressOf(place)))
    }
    const step = yield* planStep({
      place,
      claim: replaceableOf({ ...place, files: lists.get(from.digest)?.map(fingerprint) ?? [], link: from.link }),
      wanted: to.digest || to.link ? { ...place, files: lists.get(to.digest) ?? [], link: to.link } : undefined,
      handling: "spare",
      fingerprint,
      siblings: new Map(),
    })
    yield* take(step)
    steps.push(step)
  }
  return steps
})
