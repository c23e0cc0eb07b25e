import * as Effect from "effect/Effect"
import { hasArchiveName } from "../files/archive/format.js"
import { lastPart } from "../files/tree/path.js"
import type { Tree } from "../files/tree/tree.js"
import { NotFound, Refused } from "../kernel/errors.js"
import { type Origin, sourceRef } from "../kernel/origin.js"
import type { SourceError } from "./errors.js"
import { loneTree } from "./lone.js"
import type { OpenSource } from "./sources.js"

export const nothingAt = (origin: Origin) =>
  new NotFound({
    code: "not-found",
    message: `There is nothing at ${sourceRef(origin)}${origin.ref ? ` on ${origin.ref}` : ""}. Check the path.`,
  })

/** Every command loads this file, and few read an archive, so the reader is kept out of start-up. */
export const openArchive = (name: string, bytes: Uint8Array) =>
  Effect.flatMap(
    Effect.promise(() => import("../files/archive/read.js")),
    ({ readArchive }) => readArchive(name, bytes),
  )

/** The folder, Markdown file or archive of a whole source that `origin.path` names. It may go on into the archive. */
export const narrow = (
  whole: Tree,
  origin: Origin,
  archiveBytes?: number,
  path = origin.path,
): Effect.Effect<OpenSource, SourceError> => {
  if (!path) return Effect.succeed({ tree: whole, origin, lone: false, archiveBytes, warnings: [] })
  const isOnTheWay = (entry: { readonly path: string }) => `${path}/`.startsWith(`${entry.path}/`)

  const file = whole.files.find(isOnTheWay)
  if (file && hasArchiveName(file.path)) {
    return file.read.pipe(
      Effect.flatMap((bytes) => openArchive(file.path, bytes)),
      Effect.flatMap((inner) => narrow(inner, origin, file.size, path.slice(file.path.length + 1))),
    )
  }
  if (file?.path === path) {
    return Effect.succeed({ tree: loneTree(`${whole.name}/${path}`, file), origin, lone: true, warnings: [] })
  }

  const blocked = whole.unsafe.find(isOnTheWay)
  if (blocked) {
    const message = `${sourceRef(origin)} cannot be taken: ${blocked.path} ${blocked.reason}.`
    return Effect.fail(new Refused({ code: "unsafe-path", message }))
  }

  const below = <Entry extends { readonly path: string }>(entries: ReadonlyArray<Entry>) =>
    entries
      .filter((entry) => entry.path.startsWith(`${path}/`))
      .map((entry) => ({ ...entry, path: entry.path.slice(path.length + 1) }))
  const tree = { name: lastPart(path), files: below(whole.files), unsafe: below(whole.unsafe) }
  return tree.files.length + tree.unsafe.length === 0
    ? Effect.fail(nothingAt(origin))
    : Effect.succeed({ tree, origin, lone: false, warnings: [] })
}
