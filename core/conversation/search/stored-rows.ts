// The rows of the stored index, for readers with and without Effect.
import type { Part } from "./postings.js"

/** Within FROM_CONTENT. A change to how text is split, stemmed or stored needs a new number here. */
export const PREFIX = "content/search-1/"

export const DOCUMENTS = "documents"

export interface State {
  /** The catalog's head as indexed. */
  readonly version: number
  readonly hash: string
  /** The head's hash when the index was made whole. */
  readonly base: string
  /** The same when a document last came or went. */
  readonly edition: string
  readonly size: number
  readonly updates: number
  readonly removed: ReadonlyArray<number>
}

export const partOf = ({ key, value }: { readonly key: string; readonly value: string }): Part => {
  const slash = key.lastIndexOf("/")
  return { name: key.slice(PREFIX.length, slash), first: Number(key.slice(slash + 1)), text: value }
}
