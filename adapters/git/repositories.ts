import { existsSync, readFileSync, renameSync, rmSync } from "node:fs"
import { devNull } from "node:os"
import { join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import { MiB } from "../../core/files/tree/limits.js"
import type { FileListDigest } from "../../core/kernel/digest.js"
import { Failed, Misused } from "../../core/kernel/errors.js"
import { Progress } from "../../core/kernel/progress.js"
import { parseUrl, publicUrl, redacted } from "../../core/source/address.js"
import { type Branch, Repositories, type Repository } from "../../core/sync/repository.js"
import { lockFolder } from "../filesystem/lock-folder.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { defaultTimeouts } from "../http/fetch-http.js"
import { nodeHashing } from "../sha256/node.js"
import { attempt, commitFiles, outlineOf, writeCommit } from "./commit-files.js"
import { failure, watched } from "./fetch-commit.js"
import { listCommit } from "./list-commit.js"
import { type GitContext, gitOutput } from "./run-git.js"

const SEEN = "refs/skillbook/remote"
const PREPARED = "refs/skillbook/prepared"

const config = [
  `core.hooksPath=${devNull}`,
  "core.ignoreCase=false",
  "core.fsync=committed",
  "gc.autoDetach=false",
  "user.useConfigOnly=true",
]

/** The address to give git, and the same as it may be shown and recorded. */
const placeOf = (typed: string) => {
  const url = /^[a-z][a-z+]*:\/\//i.test(typed) ? parseUrl(typed) : undefined
  if (url) return { url: typed, location: publicUrl(url) }
  if (/^[^/\\]{2,}:/.test(typed)) return { url: typed, location: redacted(typed) }
  return { url: resolve(typed), location: resolve(typed) }
}

const createCache = (context: GitContext) => {
  if (existsSync(context.repository)) return
  const repository = `${context.repository}.partial`
  rmSync(repository, { recursive: true, force: true })
  gitOutput({ ...context, repository }, ["init", "--bare", "--quiet", "--template="], MiB)
  renameSync(repository, context.repository)
}

/** A git that was killed leaves its locks, and would refuse every later fetch. */
const clearLocks = ({ repository }: GitContext) => {
  for (const name of [SEEN, PREPARED, "packed-refs"]) rmSync(join(repository, `${name}.lock`), { force: true })
}

const open = Effect.fn("Repositories.open")(function* (home: string, typed: string) {
  if (typed.trim() === "") return yield* new Misused({ code: "usage", message: "The repository's URL is empty." })
  const given = placeOf(typed.trim())
  const { location } = given
  const folder = join(home, "repositories", nodeHashing.hex(location).slice(0, 16))
  yield* lockFolder(folder, `Another Skillbook is working with ${location}. Try again shortly.`)
  const context: GitContext = { repository: join(folder, "git"), protocols: "http:https:ssh:git:file", config }
  const [urlFile, digestsFile] = [join(folder, "url"), join(folder, "digests.json")]
  const url = yield* attempt(() => {
    createCache(context)
    clearLocks(context)
    // Credentials stay in this private file, as the library's log is copied and shown.
    if (given.url !== location) writeAtomically(urlFile, given.url, { mode: 0o600, forceMode: true })
    return existsSync(urlFile) ? readFileSync(urlFile, "utf8") : given.url
  })

  let digests: Map<string, FileListDigest> | undefined
  const known = () => {
    digests ??= Either.getOrElse(
      Either.try(() => new Map<string, FileListDigest>(JSON.parse(readFileSync(digestsFile, "utf8")))),
      () => new Map<string, FileListDigest>(),
    )
    return digests
  }
  const saveDigests = () => writeAtomically(digestsFile, JSON.stringify([...known()]))
  yield* Effect.addFinalizer(() => (digests ? Effect.ignore(attempt(saveDigests)) : Effect.void))

  const local = (...args: ReadonlyArray<string>) => attempt(() => String(gitOutput(context, args, MiB)).trim())
  const orNone = (answer: ReturnType<typeof local>) => Effect.orElseSucceed(answer, () => undefined)
  const lastSeen = orNone(local("rev-parse", "--verify", "--quiet", SEEN))
  const remote = (...args: ReadonlyArray<string>) => watched(context, { location }, defaultTimeouts, args)
  const asking = Effect.fnUntraced(function* (...args: ReadonlyArray<string>) {
    const { ok, output, errors } = yield* remote(...args)
    return ok ? output : yield* failure({ location }, errors)
  })

  /** Only a clone is told the branch that an empty repository's HEAD names. On another, its clones would be empty. */
  const unbornBranch = Effect.gen(function* () {
    const repository = join(folder, "empty")
    const remove = attempt(() => rmSync(repository, { recursive: true, force: true }))
    yield* remove
    yield* asking("-c", "init.defaultBranch=main", "clone", "--bare", "--quiet", "--template=", "--", url, repository)
    const head = yield* attempt(() => readFileSync(join(repository, "HEAD"), "utf8"))
    yield* remove
    return /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? "main"
  })

  const head = Effect.gen(function* () {
    const listed = yield* asking("ls-remote", "--symref", "--", url, "HEAD")
    const [name, commit] = [/^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listed)?.[1], /^(\w+)\tHEAD$/m.exec(listed)?.[1]]
    if (name && commit) return { name, commit }
    const branches = Array.from(
      (yield* asking("ls-remote", "--heads", "--", url)).matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm),
      ([, commit, name = ""]): Branch => ({ name, commit }),
    )
    const usual = branches.find((branch) => (commit ? branch.commit === commit : branch.name === "main"))
    return usual ?? branches[0] ?? { name: yield* unbornBranch, commit: undefined }
  })

  const { report } = yield* Progress
  const repository: Repository = {
    location,
    head,
    lastSeen,
    fetch: Effect.fnUntraced(function* ({ name, commit }) {
      if (commit === (yield* lastSeen)) return commit
      if (!commit) return yield* Effect.as(local("update-ref", "-d", SEEN), undefined)
      report({ label: `Fetching ${location}` })
      // The fetch writes no ref: one that outlives a killed command would race with the next for it.
      const flags = ["--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"]
      yield* asking("fetch", ...flags, "--", url, `refs/heads/${name}`)
      return yield* Effect.as(local("update-ref", SEEN, commit), commit)
    }),
    commonAncestor: (a, b) => (a === b ? Effect.succeed(a) : orNone(local("merge-base", "--end-of-options", a, b))),
    files: (commit) => attempt(() => commitFiles(context, commit, known())),
    readFile: (commit, path) =>
      attempt(() => {
        const entry = listCommit(context, commit, [path]).find((one) => one.path === path)
        if (entry && (entry.kind !== "file" || entry.size > 4 * MiB))
          throw new Error(`${path} is too large, or is not a plain file.`)
        return entry?.read()
      }),
    commit: (parent, edits, message, folders) =>
      attempt(() => {
        const commit = writeCommit(context, PREPARED, parent, edits, message)
        const { keys } = outlineOf(context, commit)
        // Those of older commits are dropped, so that the file does not grow with the history.
        digests = new Map(
          [...keys].flatMap(([path, key]) => {
            const digest = known().get(key) ?? folders.get(path)
            return digest ? [[key, digest] as const] : []
          }),
        )
        return commit
      }),
    push: Effect.fnUntraced(function* (commit, branch) {
      report({ label: `Pushing to ${location}` })
      const flags = ["--progress", "--no-verify", "--no-signed", "--no-follow-tags", "--recurse-submodules=no"]
      const { ok, errors } = yield* remote("push", ...flags, "--", url, `${commit}:refs/heads/${branch.name}`)
      if (ok) return yield* Effect.as(local("update-ref", SEEN, commit), true)
      // Servers word a lost race in many ways, so the branch itself is asked.
      const now = yield* Effect.orElseSucceed(head, () => branch)
      if (now.commit !== branch.commit) return false
      const said = errors.split(/[\r\n]+/).filter((line) => /^(remote: (?!\w+ \w+: +\d)|fatal:|ssh:| ! )/.test(line))
      const reason = redacted(said.map((line) => line.trim()).join("\n") || errors.trim())
      return yield* new Failed({ code: "network", message: `git could not push to ${location}:\n${reason}` })
    }),
  }
  return repository
})

/** Repositories through the user's own git, each cached in a folder of `home`. */
export const gitRepositories = (home: string): Layer.Layer<Repositories> =>
  Layer.succeed(Repositories, { open: (url) => open(home, url) })
