import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Sha256 } from "../../core/kernel/digest.js"
import type { GitHubSettings } from "../../core/source/github/github-api.js"
import { Sources } from "../../core/source/sources.js"

/** Uploads, and whatever plain `fetch` can reach from a page or an extension. The code loads at first use. */
export const browserSources = (github: Partial<GitHubSettings> = {}): Layer.Layer<Sources, never, Sha256> =>
  Layer.effect(
    Sources,
    Effect.map(Sha256, (sha256) => ({
      open: Effect.fn("Sources.open")(function* (request) {
        const { openInBrowser } = yield* Effect.promise(() => import("./browser-open.js"))
        return yield* Effect.provideService(openInBrowser(request, github), Sha256, sha256)
      }),
    })),
  )
