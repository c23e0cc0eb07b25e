import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { readFiles } from "../../catalog/content.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { type Digest, Sha256 } from "../../kernel/digest.js"
import type { Swap } from "../events.js"
import { exactly } from "../plan/fingerprints.js"
import { addressOf } from "../plan/layout.js"
import { changesAnything, type Request, type Step } from "../plan/step.js"
import { AgentFolders } from "../port.js"

/** Carries out a step unless it is blocked. With nothing to write, it clears what an interrupted try may have left. */
export const applyStep = (step: Step) =>
  Effect.flatMap(AgentFolders, (disk) =>
    step.blocked.length === 0 && changesAnything(step)
      ? disk.rewrite(step.place, step.rewrite, step.displaced)
      : disk.sweep(step.place),
  )

/**
 * One request for each path, with the net effect of its swaps. It replaces only the bytes that a swap recorded, read
 * from this library, so it is safe long after the event and again after an interruption.
 */
export const swapRequests = Effect.fnUntraced(function* (swaps: ReadonlyArray<Swap>) {
  const fingerprint = exactly(yield* Sha256)
  const lists = new Map<Digest | undefined, ReadonlyArray<LoadedFile>>()
  for (const swap of swaps) {
    for (const list of [swap.from.digest, swap.to.digest]) {
      if (list && !lists.has(list)) lists.set(list, yield* readFiles(list, addressOf(swap)))
    }
  }
  const filesOf = ({ digest }: Swap["from"]) => lists.get(digest) ?? []

  return Object.values(Arr.groupBy(swaps, addressOf)).map((group) => {
    const [{ root, path }, { link }] = [group[0], Arr.lastNonEmpty(group).to]
    const place = { root, path }
    const wanted = new Map<string, LoadedFile>()
    for (const { from, to } of group) {
      for (const file of filesOf(from)) wanted.delete(file.path)
      for (const file of filesOf(to)) wanted.set(file.path, file)
    }
    const earlier = group.flatMap(({ from, to }) => [from, to]).slice(0, -1)
    const request: Request = {
      place,
      replaceable: {
        ...place,
        files: earlier.flatMap(filesOf).map(fingerprint),
        links: earlier.flatMap(({ link }) => link ?? []),
      },
      wanted: wanted.size > 0 || link ? { ...place, files: [...wanted.values()], link } : undefined,
      handling: "spare",
      fingerprint,
      siblings: new Map(),
    }
    return { ...request, base: filesOf(group[0].from) }
  })
})
