import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Sha256 } from "../kernel/digest.js"
import type { Progress } from "../kernel/progress.js"
import type { SourceError } from "./errors.js"
import { type Git, openGit } from "./git.js"
import { openGitHub, openGitHubAsset } from "./github/github.js"
import type { GitHub } from "./github/github-api.js"
import type { Http } from "./http.js"
import type { RemotePlace } from "./place.js"
import type { OpenSource } from "./sources.js"
import { openWeb } from "./web.js"

export const openRemote = (
  place: RemotePlace,
): Effect.Effect<OpenSource, SourceError, Http | Git | GitHub | Sha256 | Progress | Scope.Scope> => {
  switch (place.kind) {
    case "github":
      return openGitHub(place)
    case "github-asset":
      return openGitHubAsset(place)
    case "git":
      return openGit(place)
    case "url":
    case "well-known":
      return openWeb(place)
  }
}
