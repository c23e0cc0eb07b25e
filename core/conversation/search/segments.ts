// An index as segments, some stored and some in memory.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import {
  type Document,
  type Documents,
  type Indexed,
  type Part,
  SEGMENT_SIZE,
  type Segment,
  segmentOf,
} from "./postings.js"
import { ranking } from "./ranking.js"

export interface Index<E = never> {
  readonly documents: Documents
  readonly read: (names: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Part>, E>
}

export const emptyIndex: Index = { documents: [], read: () => Effect.succeed([]) }

export const withSegment = <E>(index: Index<E>, { documents, parts }: Segment): Index<E> => ({
  documents: index.documents.concat(documents),
  read: (names) =>
    Effect.map(index.read(names), (earlier) =>
      earlier.concat(names.map((name) => ({ name, first: index.documents.length, text: parts.get(name) ?? "" }))),
    ),
})

/** Adds documents in memory. */
export const withDocuments = <E>(index: Index<E>, documents: ReadonlyArray<Document>): Index<E> =>
  Arr.chunksOf(documents, SEGMENT_SIZE).map(segmentOf).reduce(withSegment, index)

export const without = <E>(index: Index<E>, leaves: (document: Indexed, number: number) => boolean): Index<E> => ({
  ...index,
  documents: index.documents.map((document, number) => (document && leaves(document, number) ? undefined : document)),
})

export const rank = Effect.fnUntraced(function* <E>({ documents, read }: Index<E>, request: string) {
  const lookup = ranking(documents, request)
  let step = lookup.next()
  while (!step.done) step = lookup.next(yield* read(step.value))
  return step.value
})
