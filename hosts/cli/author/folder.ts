import { statSync } from "node:fs"
import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { realPath } from "../../../adapters/agent-folders/places.js"
import { Misused, NotFound } from "../../../core/kernel/errors.js"
import { onFile } from "../files.js"

/** The real path of the folder that an author names. */
export const authorsFolder = Effect.fnUntraced(function* (typed: string) {
  const stats = yield* onFile("open", typed, () => statSync(typed, { throwIfNoEntry: false }))
  if (!stats) return yield* new NotFound({ code: "not-found", message: `There is no folder ${typed}.` })
  if (!stats.isDirectory())
    return yield* new Misused({ code: "usage", message: `${typed} is a file. Give its folder.` })
  return realPath(resolve(typed))
})
