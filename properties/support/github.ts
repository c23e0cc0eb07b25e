import { answerGit, type Changes, gitConfig, gitRepository } from "./git-repository.js"
import { loopback } from "./loopback.js"

interface Options {
  private?: boolean
  /** Assets by name, under each release's tag. The last is the latest. */
  releases?: Record<string, Record<string, string | Uint8Array>>
}

/**
 * GitHub's API, codeload and git server on loopback ports, serving real repositories.
 * Put `env` in the environment. `token` opens the private repositories, and so does git with `gitLogin` there too.
 */
export const githubStandIn = async () => {
  const token = "stand-in-token"
  const repositories = new Map<string, ReturnType<typeof gitRepository> & Options>()
  const state = { rateLimited: false, knowsHead: true, needsSignOn: false }

  const find = (url = "", authorized = false) => {
    const [owner, name, ...rest] = decodeURIComponent(url.replace(/\?.*/, "")).split("/").slice(1)
    const repo = `${owner}/${name}`
    const repository = repositories.get(repo)
    return { repo, name, rest, repository: repository?.private && !authorized ? undefined : repository }
  }

  const codeload = await loopback((request, response) => {
    const { name, rest, repository } = find(request.url, request.url?.endsWith("?token=signed"))
    const ref = rest.slice(1).join("/")
    const known =
      repository?.git("rev-list", "--ignore-missing", "-1", ref, "--") && (ref !== "HEAD" || state.knowsHead)
    if (!repository || !known) return response.writeHead(404).end("404: Not Found")
    response.end(repository.run("archive", "--format=zip", `--prefix=${name}-${ref.replaceAll("/", "-")}/`, ref))
  })

  const web = await loopback((request, response) => {
    const { authorization = "" } = request.headers
    const authorized = atob(authorization.replace("Basic ", "")).endsWith(`:${token}`)
    const { repository } = find(request.url?.replace(".git/", "/"), authorized)
    if (!repository) return response.writeHead(authorized ? 404 : 401, { "www-authenticate": "Basic" }).end()
    if (state.needsSignOn) {
      return response.writeHead(403, { "content-type": "text/plain" }).end("The organization has enforced SAML SSO.")
    }
    answerGit(repository.folder, request, response)
  })

  const raw = await loopback((request, response) => {
    const { rest, repository } = find(request.url)
    const [commit = "", path = ""] = rest
    if (!repository?.git("ls-tree", commit, path)) return response.writeHead(404).end()
    response.end(repository.run("show", `${commit}:${path}`))
  })

  const api = await loopback(({ url = "", headers }, response) => {
    const json = (status: number, body: object, extra = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...extra }).end(JSON.stringify(body))
    if (state.rateLimited) return json(403, {}, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "2000000000" })
    if (headers.authorization && headers.authorization !== `Bearer ${token}`) return json(401, {})
    if (state.needsSignOn && headers.authorization) {
      return json(403, {}, { "x-github-sso": `required; url=${web.url}/orgs/o/sso?authorization_request=A1` })
    }

    const { repo, rest, repository } = find(url.replace(/^\/repos/, ""), headers.authorization !== undefined)
    const [route, which, ...more] = rest
    if (!repository) return json(404, {})
    if (route === undefined) return json(200, { default_branch: "trunk" })
    if (route === "zipball") {
      return json(302, {}, { location: `${codeload.url}/${repo}/legacy.zip/${rest.slice(1).join("/")}?token=signed` })
    }
    const tag = which === "latest" ? Object.keys(repository.releases ?? {}).at(-1) : more[0]
    const assets = repository.releases?.[tag ?? ""]
    if (!assets) return json(404, {})
    if (which === "assets") return response.end(assets[more[1] ?? ""])
    const link = (name: string) => ({ name, url: `${api.url}/repos/${repo}/releases/assets/${tag}/${name}` })
    json(200, { tag_name: tag, assets: Object.keys(assets).map(link) })
  })

  return {
    env: {
      GITHUB_API_URL: api.url,
      SKILLBOOK_CODELOAD_URL: codeload.url,
      SKILLBOOK_RAW_URL: raw.url,
      GITHUB_SERVER_URL: web.url,
    },
    gitLogin: gitConfig({ "credential.helper": `!f() { echo username=me; echo password=${token}; }; f` }),
    token,
    state,
    api,
    codeload,
    web,
    /** Makes `owner/name`. Move it on with the result's `commit` and `branch`. */
    publish: (repo: string, files: Changes, options: Options = {}) => {
      const repository = { ...gitRepository(files), ...options }
      repositories.set(repo, repository)
      return repository
    },
    close: () => {
      for (const server of [api, codeload, web, raw]) server.close()
    },
  }
}
