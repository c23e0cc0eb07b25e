import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { GitHub, type GitHubSettings, publicGitHub } from "../../core/source/github/github-api.js"
import type { RemotePlace } from "../../core/source/place.js"
import { openRemote } from "../../core/source/remote.js"
import { systemGit } from "../git/system-git.js"
import { nodeHttp } from "../http/node-http.js"
import type { NodeSourceOptions } from "./node-sources.js"

const setting = (name: string) => process.env[name]?.trim().replace(/\/+$/, "") || undefined

const githubSettings = (): GitHubSettings => {
  const apiUrl = setting("GITHUB_API_URL") ?? publicGitHub.apiUrl
  // The repositories of a company's own GitHub, and its token, have no business at the public codeload.
  const codeloadUrl = apiUrl === publicGitHub.apiUrl ? publicGitHub.codeloadUrl : undefined
  return { apiUrl, codeloadUrl: setting("SKILLBOOK_CODELOAD_URL") ?? codeloadUrl, token: setting("GITHUB_TOKEN") }
}

export const openOverNetwork = (place: RemotePlace, options: NodeSourceOptions) =>
  Effect.provide(
    openRemote(place),
    Layer.mergeAll(nodeHttp(options), systemGit(options), Layer.sync(GitHub, githubSettings)),
  )
