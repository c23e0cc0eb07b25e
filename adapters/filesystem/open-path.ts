import { realpathSync, statSync } from "node:fs"
import * as Effect from "effect/Effect"
import { collectionLimits } from "../../core/files/tree/limits.js"
import { unsafeReasons } from "../../core/files/tree/tree.js"
import { Refused } from "../../core/kernel/errors.js"
import type { Origin } from "../../core/kernel/origin.js"
import { narrow, nothingAt } from "../../core/source/narrow.js"
import { openBytes } from "../../core/source/open-bytes.js"
import { readListedFile, unreadable } from "./read-file.js"
import { readFolder } from "./read-folder.js"

/** Opens the folder, archive or Markdown file at an origin's absolute path. */
export const openPath = Effect.fn("openPath")(function* (origin: Origin) {
  const { location } = origin
  const attempt = <A>(call: () => A) => Effect.try({ try: call, catch: (cause) => unreadable(location, cause) })

  const stats = yield* attempt(() => statSync(location, { throwIfNoEntry: false }))
  if (!stats) return yield* nothingAt(origin)
  if (stats.isDirectory()) return yield* narrow(yield* readFolder(location, { only: origin.path }), origin)
  if (!stats.isFile()) {
    const message = `${location} ${unsafeReasons.special}. To read from a pipe, give "-" as the source.`
    return yield* new Refused({ code: "invalid-source", message })
  }
  const real = yield* attempt(() => realpathSync.native(location))
  return yield* openBytes(location, yield* readListedFile(real, stats.size, collectionLimits.archiveBytes), origin)
})
