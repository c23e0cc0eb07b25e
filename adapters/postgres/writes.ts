import * as Effect from "effect/Effect"
import type { Blob } from "../../core/kernel/digest.js"
import { type Commit, INDEXES, VersionConflict } from "../../core/ledger/store/port.js"
import { headsOf, placed } from "../../core/ledger/store/rules.js"
import type { Connection, Shared } from "./connection.js"

interface Outcome {
  readonly reached: number
  readonly conflict: string | null
}

/** Index rows have a table of their own. */
const splitRows = ({ clear, remove, put }: Commit) => {
  const part = (indexed: boolean) => {
    const isIn = ({ stream }: { readonly stream: string }) => (stream === INDEXES) === indexed
    return { clear: clear.filter(isIn), remove: remove.filter(isIn), put: put.filter(isIn) }
  }
  const indexes = part(true)
  return { ...part(false), indexes: Object.values(indexes).some(({ length }) => length > 0) ? indexes : undefined }
}

/** The bytes of all blobs travel as one binary value, since an array of them would be sent as hex. */
const argumentsOf = (commits: ReadonlyArray<Commit>) => {
  let end = 0
  const locate = ({ digest, bytes }: Blob) => {
    end += bytes.length
    return { digest, at: end - bytes.length, size: bytes.length }
  }
  const described = commits.map((commit) => {
    const events = placed(commit, 0)
    const expected = [...commit.expected].map(([stream, version]) => ({ stream, version }))
    return {
      ...commit,
      ...splitRows(commit),
      expected,
      events,
      heads: headsOf(events),
      blobs: commit.blobs.map(locate),
    }
  })
  return [JSON.stringify(described), Buffer.concat(commits.flatMap(({ blobs }) => blobs.map(({ bytes }) => bytes)))]
}

/** Commits that share a statement run in turn, each seeing those before it, and share one sync of the disk. */
const commits = (commitFunction: string): Shared<Commit, Outcome, Outcome | undefined> => ({
  statement: (all) => ({
    text: `SELECT o.* FROM jsonb_array_elements($1) WITH ORDINALITY c, ${commitFunction}(c.value, $2) o ORDER BY c.ordinality`,
    values: argumentsOf(all),
  }),
  answer: (outcomes, _, index) => outcomes[index],
  // Only a commit with events is recognised if it has to be sent again after those that followed it.
  isSmall: ({ events, blobs }) =>
    events.length > 0 && events.length <= 10 && blobs.reduce((sum, { bytes }) => sum + bytes.length, 0) < 256 * 1024,
})

/** If the connection breaks before the answer, the commit is sent again, and its id tells whether it had gone through. */
export const writerOf = ({ query, shared, hasIndexes }: Connection) => {
  const send = shared(commits(hasIndexes ? "skillbook_commit_indexed" : "skillbook_commit"))
  return Effect.fnUntraced(function* (commit: Commit) {
    const outcome = yield* send(commit)
    if (!outcome) return yield* Effect.dieMessage("skillbook_commit returned no row")
    if (outcome.conflict !== null) return yield* new VersionConflict({ stream: outcome.conflict })
    // A deleted row stays in the table's file until the table is rewritten.
    if (commit.erase.length > 0) yield* query({ text: "VACUUM FULL skillbook_blobs, skillbook_index_rows" })
    return outcome.reached
  })
}
