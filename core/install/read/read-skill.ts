import * as Effect from "effect/Effect"
import { readSkill } from "../../catalog/skill/read/read.js"
import { skillLimits } from "../../files/tree/limits.js"
import { lastPart } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { loaderFor, refuseUnsafe } from "./load.js"
import type { Reading } from "./reading.js"

export const draftOfFolder = (reading: Reading, folder: string, files: ReadonlyArray<LoadedFile>) =>
  readSkill(files, {
    fallbackName: lastPart(folder) || reading.listing.name,
    where: folder || reading.label,
    profile: reading.profile,
    lone: reading.source.lone,
  })

/** A command, or a skill that is one file under a name of its own. */
export const draftOfFile = ({ profile }: Reading, where: string, file: LoadedFile, kind: "skill" | "command") =>
  readSkill([{ ...file, path: "SKILL.md" }], {
    fallbackName: lastPart(where).replace(/(?:\.skill)?\.md$/i, ""),
    where,
    profile,
    kind,
  })

/** A skill that comes in by itself. */
export const readLooseSkill = Effect.fnUntraced(function* (reading: Reading, folder: string) {
  yield* refuseUnsafe(reading.listing, folder)
  const files = yield* loaderFor(folder || reading.label, skillLimits)(reading.listing.filesUnder(folder), folder)
  return yield* draftOfFolder(reading, folder, files)
})
