/** Where to read from. Unlike an Origin, a place may hold credentials, and may not be settled yet. */
export type Place = PathPlace | GitHubPlace | GitHubAssetPlace | GitPlace | WebPlace

export interface PathPlace {
  readonly kind: "path"
  readonly location: string
  readonly ref?: string | undefined
}

interface Versioned {
  readonly ref?: string | undefined
  readonly commit?: string | undefined
  readonly path?: string | undefined
  /** What follows `/tree/` on a page. Only the repository knows where a ref with slashes ends and the path begins. */
  readonly refAndPath?: ReadonlyArray<string> | undefined
}

export type RefType = "heads" | "tags"

export interface GitHubPlace extends Versioned {
  readonly kind: "github"
  /** `owner/name`. */
  readonly repo: string
  /** The `x` of `owner/repo@x`: a ref if there is one, and otherwise a skill's name. */
  readonly refOrSkill?: string | undefined
  readonly latestRelease?: boolean | undefined
  /** A token that was typed in the URL. */
  readonly token?: string | undefined
}

export interface GitHubAssetPlace {
  readonly kind: "github-asset"
  readonly repo: string
  /** Absent for the latest release. */
  readonly tag: string | undefined
  readonly asset: string
  readonly url: string
  readonly path?: string | undefined
  readonly sha256?: string | undefined
}

export interface GitPlace extends Versioned {
  readonly kind: "git"
  /** As git takes it. */
  readonly url: string
  /** Without credentials. */
  readonly location: string
  /** Whether the ref is a branch or a tag, where a page's address says so. */
  readonly refType?: RefType | undefined
  /** A GitHub token, for this repository's origin alone. */
  readonly token?: string | undefined
}

export interface WebPlace {
  /** A `url` is a file, a site with an index, or a repository: only asking tells. */
  readonly kind: "url" | "well-known"
  readonly url: string
  readonly path?: string | undefined
  /** The hash that the bytes at the URL must have. */
  readonly sha256?: string | undefined
  /** The repository that the address seems to name. It is tried first. */
  readonly repository?: GitPlace | undefined
}

export type RemotePlace = Exclude<Place, PathPlace>

export const isCommit = (text: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text)

/** Git's rules for a ref, and no leading `-` or `+`, so that it can be neither an option nor a refspec. */
export const isRef = (text: string): boolean =>
  text.length <= 255 && !/^$|^[-+/.]|[\p{Cc}\p{Cs}\s~^:?*[\\]|\.\.|@\{|\/[/.]|[/.]$/u.test(text)

const maxRefParts = 8

/** The ways to read a place as a ref and a path, shortest ref first. */
export const readingsOf = ({ ref, path, refAndPath: parts }: Versioned): ReadonlyArray<Versioned> => {
  if (!parts) return [{ ref, path }]
  if (ref) {
    const refParts = `${parts.join("/")}/`.startsWith(`${ref}/`) ? ref.split("/").length : 1
    return [{ ref, path: parts.slice(refParts).join("/") }]
  }
  return parts
    .slice(0, maxRefParts)
    .map((_, last) => ({ ref: parts.slice(0, last + 1).join("/"), path: parts.slice(last + 1).join("/") }))
}
