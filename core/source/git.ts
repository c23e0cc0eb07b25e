import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Tree } from "../files/tree/tree.js"
import type { SkillbookError } from "../kernel/errors.js"
import { originOf } from "../kernel/origin.js"
import type { Progress } from "../kernel/progress.js"
import { narrow } from "./narrow.js"
import type { GitPlace } from "./place.js"

/** Fetches one commit of a repository: the place's own, else that of its ref, else that of the default branch. */
export class Git extends Context.Tag("skillbook/Git")<
  Git,
  {
    readonly fetch: (
      place: GitPlace,
    ) => Effect.Effect<{ readonly tree: Tree; readonly commit: string }, SkillbookError, Progress | Scope.Scope>
  }
>() {}

export const openGit = Effect.fn("openGit")(function* (place: GitPlace) {
  const git = yield* Git
  const { tree, commit } = yield* git.fetch(place)
  return yield* narrow(tree, originOf({ ...place, commit }))
})
