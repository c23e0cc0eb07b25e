import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Digest } from "../../kernel/digest.js"
import { readBlobs } from "../../ledger/library.js"
import { Store } from "../../ledger/store/port.js"
import { AgentFolders } from "../port.js"
import type { Written } from "../state.js"

/** This computer's state for the library, once anything has been linked. The first event names a library and its copies. */
export const libraryState = Effect.gen(function* () {
  const disk = yield* AgentFolders
  const [first] = (yield* disk.machine) ? yield* (yield* Store).events({ limit: 1 }) : []
  return first && disk.stateOf(first.hash)
})

/** What was last written in the user's folders for these subjects. */
export const readWritten = (subjectKeys: ReadonlyArray<string>) =>
  Effect.flatMap(libraryState, (state) => state?.written(subjectKeys) ?? Effect.succeed([]))

const asDigest = (text: string) => Digest.make(text, { disableValidation: true })

/**
 * What may be replaced at each path: the written files whose bytes this library holds. Any other, such as one written
 * after the backup that this library was restored from, gets a digest that nothing matches, and so counts as an edit.
 */
export const replaceableAmong = Effect.fnUntraced(function* (
  records: ReadonlyArray<Written>,
  erased: ReadonlySet<string> = new Set(),
) {
  const replaceable: Array<Written> = []
  for (const { incoming, ...record } of records) {
    const files = [...record.files, ...(incoming?.files ?? []).map((file) => ({ ...file, unconfirmed: true }))]
    const stored = yield* readBlobs(files.map(({ digest, source = digest }) => asDigest(source)))
    const isHeld = (digest: string) => stored.has(asDigest(digest)) || erased.has(digest)
    replaceable.push({
      ...record,
      files: files.map((file) => (isHeld(file.source ?? file.digest) ? file : { ...file, digest: "" })),
      links: [...record.links, ...(incoming?.links ?? [])],
    })
  }
  return replaceable
})

/** A user's folder as it was written. For a file that the library does not store, the one in `current` stands in. */
export const asWritten = (record: Written | undefined, current: ReadonlyArray<LoadedFile>) =>
  Effect.map(readBlobs(record?.files.map(({ digest }) => asDigest(digest)) ?? []), (stored) => {
    if (!record?.files.length) return current
    return record.files.flatMap(({ path, digest, executable = false }) => {
      const bytes = stored.get(asDigest(digest)) ?? current.find((file) => file.path === path)?.bytes
      return bytes ? [{ path, executable, bytes }] : []
    })
  })
