import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { collectionLimits, MiB } from "../../files/tree/limits.js"
import { Failed, NotFound } from "../../kernel/errors.js"
import { encodedPath } from "../address.js"
import {
  Http,
  type HttpOptions,
  type HttpResponse,
  isOk,
  isRateLimited,
  jsonBody,
  retryTime,
  statusError,
} from "../http.js"

export interface GitHubSettings {
  readonly apiUrl: string
  /** Without it, archives come through the API. */
  readonly codeloadUrl: string | undefined
  readonly token?: string | undefined
  /** Where single files are served. */
  readonly rawUrl?: string | undefined
  /** Where git finds `OWNER/REPO.git`, in a host that can run git. */
  readonly git?: { readonly url: string; readonly acceptsToken: boolean } | undefined
}

export const publicGitHub = {
  apiUrl: "https://api.github.com",
  codeloadUrl: "https://codeload.github.com",
  rawUrl: "https://raw.githubusercontent.com",
} as const

export class GitHub extends Context.Tag("skillbook/GitHub")<GitHub, GitHubSettings>() {}

/** The token, bound to the origins of the one GitHub that it is for. */
export const bearerOf = ({ token, apiUrl, codeloadUrl }: GitHubSettings): HttpOptions["bearer"] => {
  const urls = [apiUrl, codeloadUrl ?? "", ...(apiUrl === publicGitHub.apiUrl ? [publicGitHub.rawUrl] : [])]
  return token
    ? { token, origins: urls.filter((url) => URL.canParse(url)).map((url) => new URL(url).origin) }
    : undefined
}

/** An organization with SAML single sign-on answers 403 to a token that was not authorized for it. */
const needsSignOn = (url: string, { header }: HttpResponse) => {
  const signOn = header("x-github-sso")
  const link = /\burl=(https?:\/\/[!-:<-~]+)/.exec(signOn ?? "")?.[1]
  const cause = signOn
    ? "The organization requires SAML single sign-on (SSO), so"
    : "The token may lack access. If the organization requires SAML single sign-on (SSO),"
  const where = link ? `at ${link}` : 'with "Configure SSO" in GitHub\'s token settings'
  const message = `${url} answered 403. ${cause} authorize the token for it ${where}, and try again.`
  return new Failed({ code: "network", message, facts: { url, authorizeAt: link } })
}

/** Asks GitHub for something, and gives undefined if it is not there. */
export const askGitHub = Effect.fn("askGitHub")(function* (url: string, options: Partial<HttpOptions> = {}) {
  const [http, github] = [yield* Http, yield* GitHub]
  const response = yield* http.get(url, { limit: collectionLimits.archiveBytes, bearer: bearerOf(github), ...options })
  if (isOk(response)) return response
  if (response.status === 404) return undefined
  if (response.status === 403 && (response.header("x-github-sso") || (github.token && !isRateLimited(response)))) {
    return yield* needsSignOn(url, response)
  }
  if (isRateLimited(response)) {
    const advice = `Try again ${retryTime(response)}${github.token ? "" : ", or set GITHUB_TOKEN for a higher limit"}`
    return yield* new Failed({ code: "rate-limited", message: `GitHub's rate limit is reached at ${url}. ${advice}.` })
  }
  if (response.status !== 401 || !github.token) return yield* statusError(url, response)
  return yield* new Failed({
    code: "network",
    message: `${url} refused the token. Renew or unset GITHUB_TOKEN or GH_TOKEN.`,
  })
})

const askApi = Effect.fn("askApi")(function* <A, I>(path: string, schema: Schema.Schema<A, I>) {
  const { apiUrl } = yield* GitHub
  const response = yield* askGitHub(`${apiUrl}/repos/${path}`, {
    accept: "application/vnd.github+json",
    limit: 8 * MiB,
  })
  return response && (yield* jsonBody(schema, response))
})

export const askRepository = (repo: string) => askApi(repo, Schema.Struct({ default_branch: Schema.String }))

const Release = Schema.Struct({
  tag_name: Schema.String,
  assets: Schema.optional(Schema.Array(Schema.Struct({ name: Schema.String, url: Schema.String }))),
})

/** A release by its tag, or the latest. */
export const askRelease = (repo: string, tag?: string) =>
  askApi(`${repo}/releases/${tag === undefined ? "latest" : `tags/${encodedPath(tag)}`}`, Release)

/** GitHub answers alike for what does not exist and what the caller may not see. */
export const notOnGitHub = (what: string) =>
  Effect.flatMap(GitHub, ({ token }) => {
    const advice = token
      ? "and that GITHUB_TOKEN or GH_TOKEN may read it"
      : "or set GITHUB_TOKEN or GH_TOKEN if the repository is private"
    const message = `${what} was not found on GitHub (404). Check the name, ${advice}.`
    return new NotFound({ code: "not-found", message })
  })
