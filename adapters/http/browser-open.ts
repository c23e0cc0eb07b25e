import * as Effect from "effect/Effect"
import { Failed, Refused } from "../../core/kernel/errors.js"
import { Git } from "../../core/source/git.js"
import { GitHub, type GitHubSettings, publicGitHub } from "../../core/source/github/github-api.js"
import { Http } from "../../core/source/http.js"
import { openUpload } from "../../core/source/open-bytes.js"
import { parseSource, placeOfOrigin } from "../../core/source/parse.js"
import type { GitPlace, RemotePlace } from "../../core/source/place.js"
import { openRemote } from "../../core/source/remote.js"
import type { SourceRequest } from "../../core/source/sources.js"
import { fetchHttp } from "./fetch-http.js"

// A page cannot see redirects. The browser follows them, and drops the Authorization header between origins.
const http = fetchHttp({
  send: (url, headers, signal) => fetch(url, { headers, signal, credentials: "omit", cache: "no-store" }),
  explain: (url) =>
    `Could not fetch ${url}. Either it cannot be reached, or it does not let web pages read it (CORS), as with GitHub's archives. Download the file and import that, or use the extension or a Skillbook server.`,
})

const noGit = ({ location }: GitPlace) => {
  const message = `A browser cannot run git to fetch ${location}. Download it as a ZIP and import that.`
  return Effect.fail(new Failed({ code: "unsupported", message }))
}

const openPlace = (place: RemotePlace, github: Partial<GitHubSettings>) =>
  openRemote(place).pipe(
    Effect.provideService(Http, http),
    Effect.provideService(Git, { fetch: noGit, existingRefs: noGit }),
    Effect.provideService(GitHub, { ...publicGitHub, ...(github.codeloadUrl && { rawUrl: undefined }), ...github }),
  )

export const openInBrowser = Effect.fnUntraced(function* (request: SourceRequest, github: Partial<GitHubSettings>) {
  if ("bytes" in request) return yield* openUpload(request)
  const place = yield* "origin" in request
    ? placeOfOrigin(request.origin, request.sha256)
    : parseSource(request.typed, request.ref)
  if (place.kind !== "path") return yield* openPlace(place, github)
  const message = `${place.location} is not a URL or owner/repo. To import a file of your own, pick or drop it.`
  return yield* new Refused({ code: "invalid-source", message })
})
