import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Digest } from "../../kernel/digest.js"
import { readBlobs } from "../../ledger/library.js"
import type { Written } from "./receipt.js"

/** A user's folder as it was written. A file renamed on its way out is not stored, so the present one stands in. */
export const asWritten = (entry: Written | undefined, present: ReadonlyArray<LoadedFile>) =>
  Effect.map(readBlobs(entry?.files.map(({ digest }) => Digest.make(digest)) ?? []), (stored) =>
    entry?.files.length
      ? entry.files.flatMap(({ path, digest, executable = false }) => {
          const bytes = stored.get(Digest.make(digest)) ?? present.find((file) => file.path === path)?.bytes
          return bytes ? [{ path, executable, bytes }] : []
        })
      : present,
  )
