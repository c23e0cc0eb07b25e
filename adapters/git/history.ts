import { existsSync } from "node:fs"
import { dirname, join, relative, sep } from "node:path"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { below } from "../../core/delivery/paths.js"
import { MiB } from "../../core/files/tree/limits.js"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import type { Origin } from "../../core/kernel/origin.js"
import { textOf } from "../../core/kernel/text.js"
import { type FileChange, type History, SourceHistory } from "../../core/source/history.js"
import { placeOfOrigin } from "../../core/source/parse.js"
import type { GitPlace } from "../../core/source/place.js"
import { githubSettings } from "../filesystem/node-remote.js"
import type { NodeSourceOptions } from "../filesystem/source-options.js"
import { defaultTimeouts } from "../http/fetch-http.js"
import { fetchHistory } from "./fetch-commit.js"
import { type GitContext, gitOutput } from "./run-git.js"
import { temporaryRepository } from "./system-git.js"

const MOST_OUTPUT = 512 * MiB

/** The repository of an origin, and the folder in it that the origin's location is. */
const repositoryOf = Effect.fnUntraced(function* (origin: Origin) {
  const place = yield* placeOfOrigin(origin)
  const found = (place: Omit<GitPlace, "kind">, folder = "") => ({ place: { ...place, kind: "git" as const }, folder })
  if (place.kind === "git") return found(place)
  const { git, token } = githubSettings()
  if (place.kind === "github" && git) {
    const url = `${git.url}/${place.repo}.git`
    return found({
      url,
      location: url,
      ref: place.ref,
      commit: place.commit,
      token: git.acceptsToken ? token : undefined,
    })
  }
  if (place.kind !== "path") return undefined
  for (let top = place.location; top !== dirname(top); top = dirname(top)) {
    if (!existsSync(join(top, ".git"))) continue
    return found({ url: pathToFileURL(top).href, location: top }, relative(top, place.location).replaceAll(sep, "/"))
  }
  return undefined
})

/** Reads `git log --raw -z`: a commit's id, then for each file its modes, ids and status, and one path or two. */
const parseLog = (log: string, folder: string): History["commits"] => {
  const commits: Array<{ readonly id: string; readonly changes: Array<FileChange> }> = []
  const fields = log.split("\0").values()
  const nextPath = () => below(folder, fields.next().value ?? "")
  for (const field of fields) {
    const [, mode = "", blob, status] = /^\n?:\d+ (\d+) \w+ (\w+) ([A-Z])/.exec(field) ?? []
    if (!status) {
      if (field) commits.push({ id: field.trim(), changes: [] })
      continue
    }
    const [renamedFrom, path] = [status === "R" ? nextPath() : undefined, nextPath()]
    const changes = commits.at(-1)?.changes
    if (renamedFrom) changes?.push({ path: renamedFrom })
    if (path) changes?.push({ path, blob: mode.startsWith("100") ? blob : undefined, renamedFrom })
  }
  return commits
}

const readBlobs = (context: GitContext, wanted: ReadonlyArray<string>) => {
  const [ids, blobs] = [[...new Set(wanted)], new Map<string, Uint8Array>()]
  if (ids.length === 0) return blobs
  const output = gitOutput(context, ["cat-file", "--batch=%(objectsize)"], MOST_OUTPUT, `${ids.join("\n")}\n`)
  let at = 0
  for (const id of ids) {
    const start = output.indexOf("\n", at) + 1
    const end = start + Number(output.toString("ascii", at, start))
    blobs.set(id, new Uint8Array(output.subarray(start, end)))
    at = end + 1
  }
  return blobs
}

const open = Effect.fn("SourceHistory.open")(function* (origin: Origin, options: NodeSourceOptions) {
  const repository = yield* repositoryOf(origin)
  if (!repository) return undefined
  const { place, folder } = repository
  const attempt = <A>(work: () => A) =>
    Effect.try({
      try: work,
      catch: (cause) => new Failed({ code: "file", message: `Cannot read ${place.location}: ${reasonOf(cause)}` }),
    })
  const context = yield* temporaryRepository(place, options)
  const version = yield* fetchHistory(context, place, options.timeouts ?? defaultTimeouts)
  // Each option that the user's git configuration could change is spelled out.
  const shape = ["--raw", "-z", "--root", "--no-abbrev", "--no-show-signature", "--no-color", "-M", "--format=%H"]
  const args = ["log", "--reverse", "--first-parent", "-m", ...shape, version, "--"]
  const history: History = {
    commits: yield* attempt(() => parseLog(textOf(gitOutput(context, args, MOST_OUTPUT)), folder)),
    read: (blobs) => attempt(() => readBlobs(context, blobs)),
  }
  return history
})

/** A source's history through the user's own git. */
export const gitHistory = (options: NodeSourceOptions = {}): Layer.Layer<SourceHistory> =>
  Layer.succeed(SourceHistory, { open: (origin) => open(origin, options) })
