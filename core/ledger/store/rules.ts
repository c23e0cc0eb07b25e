// What every store works out in the same way.
import { Failed } from "../../kernel/errors.js"
import {
  type Commit,
  type EventQuery,
  type Head,
  type Page,
  type Range,
  type StoredEvent,
  VersionConflict,
} from "./port.js"

/** Sorts after every name that starts with `prefix`, because names are printable ASCII. */
export const prefixEnd = (prefix: string) => `${prefix}\x7f`

/** Sorts after every key in a range. */
export const rangeEnd = ({ prefix, exact }: Range) => (exact ? `${prefix} ` : prefixEnd(prefix))

/** The least name that a page of names may hold. No printable character sorts before a space. */
export const firstName = ({ prefix, after }: Page<string> & { readonly prefix: string }) =>
  after === undefined || after < prefix ? prefix : `${after} `

/** The events of a commit as they are stored after `position`. */
export const placed = (commit: Commit, position: number): Array<StoredEvent> =>
  commit.events.map(({ stream, version, type, change, payload, hash }, index) => ({
    position: position + index + 1,
    stream,
    version,
    type,
    change,
    payload,
    hash,
  }))

export const byStream = (heads: ReadonlyArray<Head>) => new Map(heads.map((head) => [head.stream, head]))

/** The head of each stream that the events were appended to. */
export const headsOf = (events: ReadonlyArray<StoredEvent>): Array<Head> => [
  ...byStream(events.map(({ stream, version, hash, position }) => ({ stream, version, hash, position }))).values(),
]

/** The first expectation of a commit that the store no longer meets. */
export const conflictOf = (commit: Commit, headOf: (stream: string) => Head | undefined) => {
  for (const [stream, version] of commit.expected) {
    if ((headOf(stream)?.version ?? 0) !== version) return new VersionConflict({ stream })
  }
  return undefined
}

export const boundsOf = (query: EventQuery) => ({
  after: query.after ?? 0,
  before: query.before ?? Number.MAX_SAFE_INTEGER,
})

/** One page out of the pages that a query gave for each of its types. */
export const mergePages = (query: EventQuery, pages: ReadonlyArray<ReadonlyArray<StoredEvent>>) =>
  pages
    .flat()
    .sort((a, b) => (query.newestFirst ? b.position - a.position : a.position - b.position))
    .slice(0, query.limit)

export const newerLayout = (store: string) =>
  new Failed({
    code: "newer-data",
    message: `${store} was laid out by a newer Skillbook. Upgrade Skillbook to open it; nothing was changed.`,
  })
