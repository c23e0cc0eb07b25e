import { decoded, publicUrl } from "./address.js"
import { type GitPlace, isCommit, type RefType } from "./place.js"

/** A page of a git host, as the repository and the part of it that the page shows. */
export interface Page {
  readonly repository: GitPlace
  /** False where an ordinary site could have a file at such an address. */
  readonly certain: boolean
}

const refTypes = new Map<string | null | undefined, RefType>([
  ["heads", "heads"],
  ["branch", "heads"],
  ["GB", "heads"],
  ["tags", "tags"],
  ["tag", "tags"],
  ["GT", "tags"],
])

/** The first that matches wins, as a folder may be called `src` or `tree` too. */
const layouts = [
  // GitLab: /GROUP/SUB/REPO/-/tree/REF/PATH
  { pattern: /^(?<repo>\/.+?)\/-\/(?:tree|blob|commit)(?<rest>\/.*)?$/, certain: true },
  // Bitbucket: /WORKSPACE/REPO/src/REF/PATH
  { pattern: /^(?<repo>(?:\/[^/]+){2})\/src(?<rest>\/.*)?$/, certain: true, host: "bitbucket.org" },
  // GitHub Enterprise: /OWNER/REPO/tree/REF/PATH
  { pattern: /^(?<repo>(?:\/[^/]+){2})\/(?:tree|blob)(?<rest>\/.+)$/, certain: false },
  // Gitea and Forgejo, which may be served below a prefix: /OWNER/REPO/src/branch/REF/PATH
  { pattern: /^(?<repo>(?:\/[^/]+){2,}?)\/src\/(?<type>branch|tag|commit)(?<rest>\/.+)$/, certain: false },
  // Bitbucket's form on another host
  { pattern: /^(?<repo>(?:\/[^/]+){2})\/src(?<rest>\/.+)$/, certain: false },
]

const partsOf = (path: string) => path.split("/").filter(Boolean)

const repositoryAt = (page: URL, pathname: string): GitPlace => {
  const url = Object.assign(new URL(page), { pathname, search: "", hash: "" })
  return { kind: "git", url: url.href, location: publicUrl(url) }
}

/** Azure DevOps: /_git/REPO?path=/PATH&version=GBREF, with GT for a tag and GC for a commit. */
const azurePage = (url: URL): Page | undefined => {
  const repo = /^.*?\/_git\/[^/]+(?=\/?$)/.exec(url.pathname)?.[0]
  if (!repo) return undefined
  const [, type, version] = /^(G[BTC])?(.*)$/s.exec(url.searchParams.get("version") ?? "") ?? []
  const ref = version || decoded(url.hash.slice(1)) || undefined
  const path = partsOf(url.searchParams.get("path") ?? "").join("/") || undefined
  return { repository: { ...repositoryAt(url, repo), ref, refType: refTypes.get(type), path }, certain: true }
}

/** Reads the address of a folder or file on GitLab, Bitbucket, Azure DevOps, Gitea or GitHub Enterprise. */
export const parsePage = (url: URL): Page | undefined => {
  for (const { pattern, certain, host = url.host } of layouts) {
    const { repo, type, rest = "" } = (host === url.host && pattern.exec(url.pathname)?.groups) || {}
    if (!repo) continue
    const root = repositoryAt(url, repo.replace(/(\.git)?$/, ".git"))
    const parts = partsOf(decoded(rest))
    const [first = "", ...path] = parts
    // Bitbucket shows a branch that has slashes by its commit, and names the branch in `at`.
    const at = url.searchParams.get("at")
    if (at && isCommit(first)) {
      return { repository: { ...root, ref: at, commit: first, path: path.join("/") || undefined }, certain }
    }
    const refType = refTypes.get(type ?? url.searchParams.get("ref_type"))
    return { repository: first ? { ...root, refAndPath: parts, refType } : root, certain }
  }
  return azurePage(url)
}
