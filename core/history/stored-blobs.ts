import * as Effect from "effect/Effect"
import type { Blob, Digest } from "../kernel/digest.js"
import { Store } from "../ledger/store/port.js"

const MOST_BLOBS = 500
export const BATCH_BYTES = 4 * 1024 * 1024

/** Visits every blob, a few megabytes at a time. */
export const scanBlobs = <E, R>(visit: (blobs: ReadonlyArray<Blob>) => Effect.Effect<void, E, R>) =>
  Effect.gen(function* () {
    const store = yield* Store
    let after: Digest | undefined
    while (true) {
      const sizes = yield* store.blobSizes({ after, limit: MOST_BLOBS })
      let bytes = 0
      const batch = sizes.filter(({ size }, n) => {
        bytes += size
        return n === 0 || bytes <= BATCH_BYTES
      })
      after = batch.at(-1)?.digest
      if (after === undefined) return
      const found = yield* store.blobs(batch.map(({ digest }) => digest))
      yield* visit(Array.from(found, ([digest, bytes]) => ({ digest, bytes })))
    }
  })
