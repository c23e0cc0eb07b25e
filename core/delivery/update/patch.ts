import * as Effect from "effect/Effect"
import { diffFiles } from "../../catalog/file-diff.js"
import { packFiles } from "../../files/file-list.js"
import { withoutCrlf } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Sha256 } from "../../kernel/digest.js"
import { joined } from "../paths.js"

/** A unified diff of two versions of a folder, blind to line endings. */
export const patchOf = Effect.fnUntraced(function* (
  name: string,
  before: ReadonlyArray<LoadedFile>,
  after: ReadonlyArray<LoadedFile>,
) {
  const sha256 = yield* Sha256
  const pack = (files: ReadonlyArray<LoadedFile>) =>
    packFiles(
      sha256,
      files.map((file) => ({ ...file, path: joined(name, file.path), bytes: withoutCrlf(file.bytes) })),
    )
  const [old, next] = [pack(before), pack(after)]
  const content = new Map([...old.blobs, ...next.blobs].map(({ digest, bytes }) => [digest, bytes]))
  return (yield* diffFiles(old.files, next.files, content)).map(({ patch }) => patch).join("")
})
