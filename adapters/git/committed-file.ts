import { spawnSync } from "node:child_process"
import * as Effect from "effect/Effect"
import { Failed, NotFound, reasonOf } from "../../core/kernel/errors.js"

const LARGEST_FILE = 256 * 1024 * 1024

/** A file of a working folder as it was at a ref; undefined if it was not there. */
export const committedFile = Effect.fnUntraced(function* (folder: string, ref: string, path: string) {
  const git = (...args: ReadonlyArray<string>) =>
    spawnSync("git", ["-C", folder, ...args], { maxBuffer: LARGEST_FILE, windowsHide: true })
  const failed = ({ error, stderr }: ReturnType<typeof git>) =>
    new Failed({
      code: "file",
      message: `git could not read ${folder}: ${error ? reasonOf(error) : String(stderr).trim()}`,
    })

  const commit = git("rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`)
  if (commit.status === 1) {
    const message = `The repository at ${folder} has no branch, tag or commit "${ref}". Fetch it, or name another.`
    return yield* new NotFound({ code: "not-found", message, facts: { ref } })
  }
  if (commit.status !== 0) return yield* failed(commit)
  const found = git("rev-parse", "--quiet", "--verify", `${String(commit.stdout).trim()}:./${path}`)
  if (found.status === 1) return undefined
  const content = found.status === 0 ? git("cat-file", "blob", String(found.stdout).trim()) : found
  return content.status === 0 ? content.stdout : yield* failed(content)
})
