import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { GitHub, type GitHubSettings, publicGitHub } from "../../core/source/github/github-api.js"
import type { RemotePlace } from "../../core/source/place.js"
import { openRemote } from "../../core/source/remote.js"
import { systemGit } from "../git/system-git.js"
import { nodeHttp } from "../http/node-http.js"
import type { NodeSourceOptions } from "./source-options.js"

const setting = (name: string) => process.env[name]?.trim().replace(/\/+$/, "") || undefined

/** The site of an API: `api.HOST` on github.com and ghe.com, and `HOST/api/v3` on GitHub Enterprise Server. */
const siteOf = (apiUrl: string) => {
  const site = apiUrl.endsWith("/api/v3") ? apiUrl.slice(0, -"/api/v3".length) : apiUrl.replace("://api.", "://")
  return site === apiUrl ? undefined : site
}

export const githubSettings = (): GitHubSettings => {
  const apiUrl = setting("GITHUB_API_URL") ?? publicGitHub.apiUrl
  // The repositories and token of a company's own GitHub must not go to the public one.
  const standard = apiUrl === publicGitHub.apiUrl && !setting("SKILLBOOK_CODELOAD_URL") ? publicGitHub : undefined
  const site = setting("GITHUB_SERVER_URL") ?? siteOf(apiUrl)
  return {
    apiUrl,
    codeloadUrl: setting("SKILLBOOK_CODELOAD_URL") ?? standard?.codeloadUrl,
    rawUrl: setting("SKILLBOOK_RAW_URL") ?? standard?.rawUrl,
    token: setting("GITHUB_TOKEN") ?? setting("GH_TOKEN"),
    // An API of no known form is taken for a mirror of github.com, whose token may be the mirror's own.
    git: { url: site ?? "https://github.com", acceptsToken: site !== undefined },
  }
}

export const openOverNetwork = (place: RemotePlace, options: NodeSourceOptions) =>
  Effect.provide(
    openRemote(place),
    Layer.mergeAll(nodeHttp(options), systemGit(options), Layer.sync(GitHub, githubSettings)),
  )
