import * as Effect from "effect/Effect"
import { type FileEntry, parseFileList } from "../files/file-list.js"
import type { LoadedFile } from "../files/tree/tree.js"
import type { Digest } from "../kernel/digest.js"
import { NotFound } from "../kernel/errors.js"
import { readContent } from "../ledger/library.js"
import { parseCard } from "./entries.js"
import type { Skill } from "./skill/skill.js"

const purged = (what: string) =>
  new NotFound({ code: "purged", message: `The content of ${what} has been purged.`, facts: { what } })

const findBlob = (digest: Digest) => Effect.map(readContent([digest]), (found) => found.get(digest))

/** `what` names the content in the error if it has been purged. */
export const readBlob = (digest: Digest, what: string) =>
  Effect.flatMap(findBlob(digest), (bytes) => (bytes ? Effect.succeed(bytes) : purged(what)))

export const readCard = (skill: Pick<Skill, "card">) => Effect.map(findBlob(skill.card), parseCard)

export const readFileList = (digest: Digest, what: string) => Effect.map(readBlob(digest, what), parseFileList)

export const loadFiles = Effect.fnUntraced(function* (files: ReadonlyArray<FileEntry>, what: string) {
  const blobs = yield* readContent(files.map((file) => file.digest))
  const loaded: Array<LoadedFile> = []
  for (const { path, executable, digest } of files) {
    const bytes = blobs.get(digest)
    if (!bytes) return yield* purged(`${path} of ${what}`)
    loaded.push({ path, executable, bytes })
  }
  return loaded
})

/** Every file of a file list, as stored. */
export const readFiles = (digest: Digest, what: string) =>
  Effect.flatMap(readFileList(digest, what), (files) => loadFiles(files, what))

/** The files that a skill was edited from. Once they are purged it has no base, and all of it counts as the user's. */
export const readBase = (digest: Digest, what: string) =>
  Effect.catchTag(readFiles(digest, what), "NotFound", () => Effect.succeed([]))
