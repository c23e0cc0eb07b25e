import { spawnSync } from "node:child_process"
import { basename } from "node:path"
import { nearest } from "../../../core/install/discover/listing.js"
import { parseUrl, publicUrl } from "../../../core/source/address.js"
import { parseGitHubUrl } from "../../../core/source/github/parse-github.js"
import { userName } from "../../node/home.js"

const gitIn =
  (folder: string) =>
  (...args: ReadonlyArray<string>) => {
    const options = { encoding: "utf8", windowsHide: true, maxBuffer: Number.POSITIVE_INFINITY } as const
    const { status, stdout } = spawnSync("git", ["-C", folder, ...args], options)
    return status === 0 ? stdout.trim() : ""
  }

/** Tells the paths in a folder that git ignores, and that a clone therefore lacks. */
export const ignoredByGit = (folder: string) => {
  const listed = gitIn(folder)("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
  const ignored = new Set(listed.split("\0").flatMap((path) => path.replace(/\/$/, "") || []))
  return (path: string) => nearest(ignored, path) !== undefined
}

/** Who publishes a folder and where, as far as git knows. */
export const remoteOf = (folder: string) => {
  const git = gitIn(folder)
  const remotes = git("remote").split("\n")
  const written = git("config", "--get", `remote.${remotes.includes("origin") ? "origin" : remotes[0]}.url`)
  const url = parseUrl(written.replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/"))
  const onGitHub = url?.hostname === "github.com" ? parseGitHubUrl(url) : undefined
  const [name, account] =
    url?.pathname
      .replace(/(?:\.git)?\/*$/, "")
      .split("/")
      .reverse() ?? []
  const subfolder = git("rev-parse", "--show-prefix").replace(/\/$/, "")
  return {
    name: (!subfolder && name) || basename(folder),
    owner: account || git("config", "user.name") || userName(),
    subfolder,
    isGitHub: onGitHub !== undefined,
    /** Without credentials. */
    address: onGitHub?.repo ?? (url && written.includes("://") ? publicUrl(url) : url && written),
  }
}
