import { withoutArchiveExtension } from "../../files/archive/format.js"
import { decoded, publicUrl } from "../address.js"
import type { GitHubAssetPlace, GitHubPlace } from "../place.js"

const repoOf = (owner = "", name = ""): string | undefined => {
  const repo = `${owner}/${name.replace(/\.git$/, "")}`
  return /^[a-z0-9][\w-]*\/(?!\.+$)[\w.-]+$/i.test(repo) ? repo : undefined
}

const joined = (parts: ReadonlyArray<string>) => parts.join("/") || undefined

/** `owner/repo`, with an optional folder, and a ref after `#` or a ref or skill after `@`. */
export const parseShorthand = (text: string): GitHubPlace | undefined => {
  // An `@` that begins a part is a folder such as `@scope`.
  const mark = text.search(/#|(?<!\/)@/)
  const [owner, name, ...path] = (mark < 0 ? text : text.slice(0, mark)).split("/").filter(Boolean)
  const repo = repoOf(owner, name)
  if (!repo || text.startsWith("/")) return undefined
  const place: GitHubPlace = { kind: "github", repo, path: joined(path) }
  if (mark < 0) return place
  return text[mark] === "#" ? { ...place, ref: text.slice(mark + 1) } : { ...place, refOrSkill: text.slice(mark + 1) }
}

const withoutRefsPrefix = (parts: ReadonlyArray<string>) =>
  parts[0] === "refs" && (parts[1] === "heads" || parts[1] === "tags") ? parts.slice(2) : parts

export const isGitHubPage = (url: URL): boolean => /^((www|codeload)\.)?github\.com$/.test(url.host)

/** The address of a repository, or of a folder, file, archive, commit, pull request or release in one. */
export const parseGitHubUrl = (url: URL): GitHubPlace | GitHubAssetPlace | undefined => {
  const [owner, name, page, ...rest] = decoded(url.pathname).split("/").filter(Boolean)
  const repo = repoOf(owner, name)
  if (!repo) return undefined
  const place: GitHubPlace = { kind: "github", repo, token: decoded(url.password || url.username) || undefined }
  const asset = (tag: string | undefined): GitHubAssetPlace | undefined =>
    rest.length < 3 ? undefined : { kind: "github-asset", repo, tag, asset: rest.at(-1) ?? "", url: publicUrl(url) }

  switch (page) {
    case undefined:
      // GitHub's own anchors are not refs.
      return { ...place, ref: (!url.search && url.hash !== "#readme" && decoded(url.hash.slice(1))) || undefined }
    case "tree":
    case "blob":
    case "raw":
      return { ...place, refAndPath: rest.length > 0 ? withoutRefsPrefix(rest) : undefined }
    case "archive":
      return { ...place, ref: withoutArchiveExtension(withoutRefsPrefix(rest).join("/")) }
    case "zip":
    case "tar.gz":
    case "zipball":
    case "tarball":
    case "commit":
      return { ...place, ref: joined(withoutRefsPrefix(rest)) }
    case "pull":
      return { ...place, ref: `refs/pull/${rest[0] ?? ""}/head` }
    case "releases":
      if (rest[0] === "download") return asset(joined(rest.slice(1, -1)))
      if (rest[0] === "latest" && rest[1] === "download") return asset(undefined)
      return rest[0] === "tag" ? { ...place, ref: rest.slice(1).join("/") } : { ...place, latestRelease: true }
    default:
      return undefined
  }
}
