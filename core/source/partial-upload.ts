// A folder travels as an archive of the files that an add reads, and a listing of all. So a server finds in it what the
// sender found, and never gets the rest of a repository.
import * as Effect from "effect/Effect"
import { readArchive } from "../files/archive/read.js"
import { writeZip } from "../files/archive/write.js"
import { buildTree } from "../files/tree/build.js"
import { collectionLimits } from "../files/tree/limits.js"
import { byPath } from "../files/tree/path.js"
import type { ReadCode, Tree, TreeFile } from "../files/tree/tree.js"
import { Refused } from "../kernel/errors.js"
import type { OpenSource } from "./sources.js"
import type { Upload, UploadListing } from "./upload.js"

/** An archive's single top folder is stripped, so there always is one. */
const TOP = "files"

/** The same tree, and an upload of what has been read from it so far. */
export const recording = (tree: Tree) => {
  const read = new Map<string, Uint8Array>()
  const noted = (file: TreeFile) => ({ ...file, read: Effect.tap(file.read, (bytes) => read.set(file.path, bytes)) })
  const upload = (): Upload => ({
    name: tree.name,
    bytes: writeZip(Array.from(read, ([path, bytes]) => ({ path: `${TOP}/${path}`, executable: false, bytes }))),
    listing: { files: tree.files.map(({ read: _, ...listed }) => listed), unsafe: tree.unsafe },
  })
  return { tree: { ...tree, files: tree.files.map(noted) }, upload }
}

const notSent = (name: string, path: string) =>
  new Refused({
    code: "invalid-source",
    message: `The upload of ${name} lacks ${path}. Use the server's version of Skillbook, or upload a whole archive.`,
  })

/** Listed paths are checked as an archive's are. Listed sizes cost nothing, so only the archive's are bounded. */
const checked = (name: string, { files }: UploadListing) =>
  Effect.suspend((): Effect.Effect<Tree, Refused<ReadCode>> => {
    const entries = files.map((file) => ({ ...file, kind: "file" as const, read: () => new Uint8Array() }))
    try {
      return Effect.succeed(
        buildTree(name, entries, { ...collectionLimits, unpackedBytes: Infinity }, { stripTop: false }),
      )
    } catch (cause) {
      return cause instanceof Refused ? Effect.fail(cause) : Effect.die(cause)
    }
  })

export const openPartial = Effect.fn("openPartial")(function* ({ name, bytes }: Upload, listing: UploadListing) {
  const sent = new Map((yield* readArchive(name, bytes)).files.map((file) => [file.path, file]))
  const linked = new Set(listing.files.flatMap(({ path, linked }) => (linked ? [path] : [])))
  const listed = yield* checked(name, listing)
  const files = listed.files.map(({ path, size, executable }): TreeFile => {
    const content = sent.get(path) ?? { size, read: Effect.suspend(() => notSent(name, path)) }
    return { path, executable, size: content.size, read: content.read, ...(linked.has(path) && { linked: true }) }
  })
  return {
    tree: { name, files, unsafe: [...listed.unsafe, ...listing.unsafe].sort(byPath) },
    origin: { kind: "upload", location: name },
    lone: false,
    archiveBytes: bytes.length,
    warnings: [],
  } satisfies OpenSource
})
