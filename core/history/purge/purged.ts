import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import { parseFileList } from "../../files/file-list.js"
import type { Digest } from "../../kernel/digest.js"
import { type Reference, referencesIn } from "../../ledger/events/references.js"
import { Library, readBlobs, readContent } from "../../ledger/library.js"

/** The blobs that a record cannot do without. */
export const neededBy = (schema: Schema.Schema.AnyNoContext, record: unknown): ReadonlyArray<Reference> =>
  referencesIn(schema, record).filter(({ isRequired }) => isRequired)

export const listsAmong = (references: ReadonlyArray<Reference>): ReadonlyArray<Digest> => [
  ...new Set(references.flatMap(({ digest, isList }) => (isList ? [digest] : []))),
]

/** Reads the file lists among these references. Gives the blobs that each names: itself, and the files of a list. */
export const contentsOf = (references: ReadonlyArray<Reference>) =>
  Effect.map(readContent(listsAmong(references)), (lists) => ({ digest }: Reference): ReadonlyArray<Digest> => {
    const bytes = lists.get(digest)
    return [digest, ...(bytes ? parseFileList(bytes).map((file) => file.digest) : [])]
  })

export const blobsNamed = (references: ReadonlyArray<Reference>) =>
  Effect.map(contentsOf(references), (contents) => [...new Set(references.flatMap(contents))])

/** Those of these blobs that a purge has erased, and nothing has stored again. */
export const goneAmong = Effect.fnUntraced(function* (digests: ReadonlyArray<Digest>) {
  const erased = yield* (yield* Library).erased
  const suspects = digests.filter((digest) => erased.has(digest))
  const found = yield* readBlobs(suspects)
  return suspects.filter((digest) => !found.has(digest))
})

/** Whether a purge has taken any of this content. */
export const lacksContent = Effect.fnUntraced(function* (references: ReadonlyArray<Reference>) {
  return references.length > 0 && (yield* goneAmong(yield* blobsNamed(references))).length > 0
})
