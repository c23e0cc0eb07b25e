import { spawnSync } from "node:child_process"
import { basename } from "node:path"
import { parseUrl, publicUrl } from "../../../core/source/address.js"
import { parseGitHubUrl } from "../../../core/source/github/parse-github.js"
import { userName } from "../../node/home.js"

/** Who publishes a folder and where, as far as git knows. */
export const remoteOf = (folder: string) => {
  const git = (...args: ReadonlyArray<string>) => {
    const { status, stdout } = spawnSync("git", ["-C", folder, ...args], { encoding: "utf8", windowsHide: true })
    return status === 0 ? stdout.trim() : ""
  }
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
