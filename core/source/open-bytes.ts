import * as Effect from "effect/Effect"
import { archiveFormat, hasArchiveName, isWebPage } from "../files/archive/format.js"
import { Refused } from "../kernel/errors.js"
import type { Origin } from "../kernel/origin.js"
import { loneTree } from "./lone.js"
import { narrow, openArchive } from "./narrow.js"
import type { OpenSource } from "./sources.js"
import type { Upload } from "./upload.js"

/** Opens an archive or a lone Markdown file. `path` is what the file is called, with any folders before it. */
export const openBytes = Effect.fn("openBytes")(function* (path: string, bytes: Uint8Array, origin: Origin) {
  if (archiveFormat(bytes) !== undefined || hasArchiveName(path)) {
    return yield* narrow(yield* openArchive(path, bytes), origin, bytes.length)
  }
  if (/\.(?:tar|t?bz2|t?xz|zst|7z|rar)$/i.test(path)) {
    const message = `${origin.location} is an archive, but only ZIP and tar.gz are read. Unpack it, and add the folder.`
    return yield* new Refused({ code: "invalid-source", message })
  }
  if (isWebPage(bytes)) {
    return yield* new Refused({
      code: "invalid-source",
      message: `${origin.location} is a web page, not a SKILL.md or an archive. Use the link to the raw file.`,
    })
  }
  const tree = loneTree(path, { size: bytes.length, read: Effect.succeed(bytes) })
  return { tree, origin, lone: true, warnings: [] } satisfies OpenSource
})

export const openUpload = Effect.fnUntraced(function* (upload: Upload) {
  const { name, bytes, listing } = upload
  if (!listing) return yield* openBytes(name, bytes, { kind: "upload", location: name })
  const { openPartial } = yield* Effect.promise(() => import("./partial-upload.js"))
  return yield* openPartial(upload, listing)
})
