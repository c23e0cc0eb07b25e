import type { Profile } from "../../catalog/skill/read/problem.js"
import { sourceRef } from "../../kernel/origin.js"
import type { OpenSource } from "../../source/sources.js"
import type { Listing } from "../discover/listing.js"

export interface Summary {
  readonly name: string
  readonly description: string | undefined
  readonly usable: boolean
}

/** A source, and how it is being read. */
export interface Reading {
  readonly source: OpenSource
  readonly listing: Listing
  readonly profile: Profile
  /** What messages call the source's top folder or its one file. */
  readonly label: string
  /** The folders, such as `.cursor`, whose copy of a skill is preferred to other agents'. */
  readonly agentFolders: ReadonlyArray<string>
  /** Of the skills read so far, by folder. Selecting by name and listing the source both need them all. */
  readonly summaries: Map<string, Summary>
}

export const readingOf = (
  source: OpenSource,
  listing: Listing,
  strict = false,
  agentFolders: ReadonlyArray<string> = [],
): Reading => ({
  source,
  listing,
  profile: strict ? "panelot" : "default",
  label: sourceRef(source.origin),
  agentFolders,
  summaries: new Map(),
})
