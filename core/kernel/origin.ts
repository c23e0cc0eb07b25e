import * as Schema from "effect/Schema"
import { sourceRef } from "./origin-text.js"

export * from "./origin-text.js"

export const ORIGIN_KINDS = ["path", "upload", "url", "github", "git", "well-known", "registry"] as const

/** Where content came from, exactly enough to fetch it again. Never holds credentials. */
export const Origin = Schema.Struct({
  /** One of `ORIGIN_KINDS`, or a kind from a newer build: such a skill works, but cannot be fetched again. */
  kind: Schema.String.annotations({ inFormat1: ["path", "upload", "url", "github", "git", "well-known", "registry"] }),
  /** An absolute path, a URL, `owner/repo`, or the name of an upload. */
  location: Schema.String,
  /** The branch or tag that was asked for; absent for the default branch. */
  ref: Schema.optional(Schema.String),
  commit: Schema.optional(Schema.String),
  /** The folder or file within the source. */
  path: Schema.optional(Schema.String),
})
export type Origin = typeof Origin.Type

/** The origin of something at `path` below another. */
export const within = (origin: Origin, path: string): Origin =>
  path === "" ? origin : { ...origin, path: origin.path ? `${origin.path}/${path}` : path }

/** Whether two origins are one place, at whatever commit. */
export const samePlace = (a: Origin, b: Origin): boolean => sourceRef(a) === sourceRef(b)

/** Just the fields of an origin that have a value, so that it is equal to itself once stored and read back. */
export const originOf = ({ kind, location, ref, commit, path }: Origin): Origin => ({
  kind,
  location,
  ...(ref && { ref }),
  ...(commit && { commit }),
  ...(path && { path }),
})

/** An origin with its ref, which tells one source from another whatever their commits. */
export const describeSource = (origin: Origin): string =>
  origin.ref ? `${sourceRef(origin)}#${origin.ref}` : sourceRef(origin)
