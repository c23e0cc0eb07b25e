import * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import { parseFileList } from "../../files/file-list.js"
import { Digest } from "../../kernel/digest.js"
import type { Event } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import type { Reference } from "../../ledger/events/references.js"
import { referencesIn } from "../../ledger/events/references.js"
import { readBlobs } from "../../ledger/library.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { SkillPurged } from "../events.js"

/** Every purge so far, oldest first. */
export const readPurges = Effect.gen(function* () {
  const purges: Array<Event<typeof SkillPurged>> = []
  yield* scanEvents({ stream: CATALOG, of: [SkillPurged] }, (page) => Effect.sync(() => purges.push(...page)))
  return purges
})

export const erasedBy = (purges: ReadonlyArray<Event<typeof SkillPurged>>): ReadonlySet<Digest> =>
  new Set(purges.flatMap(({ data }) => data.erased.map((hex) => Digest.make(`sha256:${hex}`))))

/** Each file list's own digest with those of its files. A list that is gone gives only its own. */
export const contentsOf = (lists: ReadonlyArray<Digest>) =>
  Effect.map(readBlobs([...new Set(lists)]), (found) => (list: Digest): ReadonlyArray<Digest> => {
    const bytes = found.get(list)
    return [list, ...(bytes ? parseFileList(bytes).map(({ digest }) => digest) : [])]
  })

/** The blobs that a record cannot do without. */
export const neededBy = (schema: Schema.Schema.AnyNoContext, record: unknown): ReadonlyArray<Reference> =>
  referencesIn(schema, record).filter(({ isRequired }) => isRequired)

export const listsAmong = (references: ReadonlyArray<Reference>): ReadonlyArray<Digest> =>
  references.filter(({ isList }) => isList).map(({ digest }) => digest)

/** Every blob that these name, the files of their lists included. */
export const blobsNamed = (references: ReadonlyArray<Reference>) =>
  Effect.map(contentsOf(listsAmong(references)), (contents) => references.flatMap(({ digest }) => contents(digest)))

/** Those of these blobs that a purge has erased, and nothing has stored again. */
export const goneAmong = Effect.fnUntraced(function* (digests: ReadonlyArray<Digest>, erased: ReadonlySet<Digest>) {
  const suspects = digests.filter((digest) => erased.has(digest))
  const found = yield* readBlobs(suspects)
  return suspects.filter((digest) => !found.has(digest))
})

/** Whether a purge has taken any of this content. */
export const lacksContent = Effect.fnUntraced(function* (references: ReadonlyArray<Reference>) {
  const erased = erasedBy(yield* readPurges)
  return erased.size > 0 && (yield* goneAmong(yield* blobsNamed(references), erased)).length > 0
})
