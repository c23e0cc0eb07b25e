import { execFileSync, spawn } from "node:child_process"
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import type { IncomingMessage, ServerResponse } from "node:http"
import { dirname, join } from "node:path"
import { scratch } from "./scratch.js"

/** Content, a script, a symlink, or null to delete. */
export type Changes = Record<string, string | Uint8Array | { script: string } | { link: string } | null>

/** A real repository in a scratch folder, whose default branch is `trunk`. */
export const gitRepository = (files: Changes) => {
  const folder = scratch()
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
  const run = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, stdio: "pipe", maxBuffer: 2 ** 28 })
  const git = (...args: string[]) => String(run(...args)).trim()

  /** Commits on the current branch, and gives the hash. */
  const commit = (changes: Changes) => {
    for (const [name, content] of Object.entries(changes)) {
      const path = join(folder, name)
      rmSync(path, { force: true, recursive: true })
      if (content === null) continue
      mkdirSync(dirname(path), { recursive: true })
      if (typeof content === "string" || content instanceof Uint8Array) writeFileSync(path, content)
      else if ("link" in content) symlinkSync(content.link, path)
      else writeFileSync(path, content.script, { mode: 0o755 })
    }
    git("add", "--all")
    git("commit", "--allow-empty", "-m", "Change")
    return git("rev-parse", "HEAD")
  }

  /** Commits on a new branch, and goes back. */
  const branch = (name: string, changes: Changes) => {
    git("switch", "-c", name)
    const hash = commit(changes)
    git("switch", "trunk")
    return hash
  }

  git("init", "--initial-branch=trunk")
  return { folder, run, git, commit, branch, first: commit(files) }
}

/** Answers one request of git's smart HTTP protocol from a repository. Any other page is HTML. */
export const answerGit = (folder: string, request: IncomingMessage, response: ServerResponse) => {
  const greeting = request.url?.includes("/info/refs")
  if (!greeting && request.method === "GET") return response.end("<html>")
  response.setHeader("content-type", `application/x-git-upload-pack-${greeting ? "advertisement" : "result"}`)
  if (greeting) response.write("001e# service=git-upload-pack\n0000")
  const git = spawn("git", ["upload-pack", "--stateless-rpc", ...(greeting ? ["--advertise-refs"] : []), folder])
  if (!greeting) request.pipe(git.stdin)
  return git.stdout.pipe(response)
}

/** The variables that give git these settings. */
export const gitConfig = (settings: Record<string, string>) => ({
  GIT_CONFIG_COUNT: String(Object.keys(settings).length),
  ...Object.fromEntries(
    Object.entries(settings).flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ),
})
