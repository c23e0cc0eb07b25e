import * as Effect from "effect/Effect"
import { entryOf } from "../../catalog/skill/read/entry.js"
import { sameFiles } from "../../files/line-endings.js"
import { mergeFiles } from "../../files/merge.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { isTemporary } from "../plan/drift.js"
import { addressOf, type Bundle, ownPathIn } from "../plan/layout.js"
import { loadAll } from "../plan/step.js"
import { AgentFolders, type InstallPath } from "../port.js"
import { conflictError, placedAt } from "../update/conflicts.js"

export interface Edited {
  /** The bundle's files with the edits of every copy. */
  readonly files: ReadonlyArray<LoadedFile>
  /** Those that the user added. */
  readonly added: ReadonlyArray<LoadedFile>
}

/** What the user has changed in a bundle's copies, if anything. `writtenAt` gives a copy as it was before that. */
export const gatherEdits = Effect.fnUntraced(function* <E, R>(
  bundle: Bundle,
  folders: ReadonlyArray<InstallPath>,
  writtenAt: (home: InstallPath) => Effect.Effect<ReadonlyArray<LoadedFile>, E, R>,
) {
  const own = new Map(bundle.files.map((file) => [file.path, file]))
  let files = bundle.files
  let edited = false
  for (const home of folders.map((folder) => ownPathIn(folder, bundle))) {
    const found = yield* (yield* AgentFolders).look(home)
    if (found.kind !== "folder" || (bundle.kind === "skill" && !entryOf(found.files))) continue
    const loaded = yield* loadAll(
      found.files.filter(({ path }) => own.has(path) || !isTemporary(path)),
      addressOf(home),
    )
    // Not every system keeps execute bits, so a lost one is no edit.
    const copy = loaded.map((file) => ({ ...file, executable: own.get(file.path)?.executable ?? file.executable }))
    const base = sameFiles(copy, bundle.files) ? copy : yield* writtenAt(home)
    if (sameFiles(copy, base)) continue
    const merged = mergeFiles({ base, mine: copy, theirs: files })
    if (merged.conflicts.length > 0) {
      const way = "Make the copies agree there and try again. Nothing was changed."
      return yield* conflictError(placedAt(addressOf(home), merged.conflicts), ["This copy", "the others"], way)
    }
    files = merged.files
    edited = true
  }
  const result: Edited | undefined = edited ? { files, added: files.filter(({ path }) => !own.has(path)) } : undefined
  return result
})
