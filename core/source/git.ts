import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Tree } from "../files/tree/tree.js"
import { NotFound } from "../kernel/errors.js"
import { originOf } from "../kernel/origin.js"
import type { Progress } from "../kernel/progress.js"
import type { SourceError } from "./errors.js"
import { narrow } from "./narrow.js"
import { type GitPlace, isRef, readingsOf } from "./place.js"

export class Git extends Context.Tag("skillbook/Git")<
  Git,
  {
    /** Fetches one commit of a repository: the place's own, else that of its ref, else that of the default branch. */
    readonly fetch: (
      place: GitPlace,
    ) => Effect.Effect<{ readonly tree: Tree; readonly commit: string }, SourceError, Progress | Scope.Scope>
    /** Which of these branches and tags the repository has. They are given in full, as `refs/heads/main`. */
    readonly existingRefs: (
      place: GitPlace,
      refs: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlySet<string>, SourceError, Progress>
  }
>() {}

export const noSuchVersion = ({ location, commit, ref }: GitPlace) => {
  const version = commit ?? ref
  const message = `${location} has no branch, tag or commit ${version ?? "yet"}. Check the ref.`
  return new NotFound({ code: "not-found", message, facts: { location, version: version ?? "HEAD" } })
}

/** Whether the repository answered, and lacks the version that was asked for. */
export const isNoSuchVersion = ({ code, facts }: SourceError): boolean =>
  code === "not-found" && facts?.version !== undefined

/** Settles what a page's address leaves open: where its ref ends, and whether that is a branch or a tag. */
const settleRef = Effect.fn("settleRef")(function* ({ refAndPath, refType, ...place }: GitPlace) {
  if (!refAndPath && !(refType && place.ref)) return place
  const readings = readingsOf({ ...place, ref: refAndPath ? undefined : place.ref, refAndPath })
  const inFull = (ref = "") => [`refs/heads/${ref}`, `refs/tags/${ref}`]
  const asked = readings.flatMap(({ ref }) => inFull(ref)).filter(isRef)
  const existing = yield* (yield* Git).existingRefs(place, asked)
  const exists = (name: string) => existing.has(name) && name.startsWith(`refs/${refType ?? ""}`)
  // With no such branch or tag, the first part may still be HEAD or a commit.
  const { ref, path } = readings.findLast(({ ref }) => inFull(ref).some(exists)) ?? readings[0] ?? {}
  if (refAndPath && place.ref) return { ...place, path }
  if (ref === undefined || !isRef(ref)) return yield* noSuchVersion({ ...place, ref: refAndPath?.join("/") })
  // Of a tag and a branch with one name, git takes the tag.
  const isShadowed = refType === "heads" && inFull(ref).every((name) => existing.has(name))
  return { ...place, ref: ref === "HEAD" ? undefined : isShadowed ? `refs/heads/${ref}` : ref, path }
})

/** The whole tree of the commit that a place names, and the place's origin. */
export const fetchGit = Effect.fn("fetchGit")(function* (typed: GitPlace) {
  const place: GitPlace = yield* settleRef(typed)
  const { tree, commit } = yield* (yield* Git).fetch(place)
  return { tree, origin: originOf({ ...place, commit }) }
})

export const openGit = (place: GitPlace) => Effect.flatMap(fetchGit(place), ({ tree, origin }) => narrow(tree, origin))
