import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { withName } from "../../catalog/skill/rename.js"
import type { LoadedFile, TreeFile } from "../../files/tree/tree.js"
import type { InstallError } from "../../install/errors.js"
import { Digest } from "../../kernel/digest.js"
import { Refused, remedy } from "../../kernel/errors.js"
import { describeOrigin } from "../../kernel/origin.js"
import { readBlobs } from "../../ledger/library.js"
import type { OpenSource } from "../../source/sources.js"
import { below } from "../paths.js"
import { layOut } from "../plan/layout.js"
import type { LastWritten } from "../plan/pins.js"
import { loadAll } from "../plan/step.js"
import type { DiskRefusal } from "../port.js"
import { AgentFolders } from "../port.js"
import { withSources } from "./open-origins.js"
import type { Project } from "./open-project.js"
import { keyOf, LOCK_FILE, type Pin, type PinnedFile, suppliedTo } from "./pin.js"
import { carriedBy, originOf } from "./pinning.js"
import { readUpstream } from "./upstream.js"

/** The name that a pin gives the skill whose SKILL.md is at `path`. */
const nameAt = (
  { kind, name, skills = [] }: Pick<Pin, "kind" | "name" | "skills">,
  path: string,
): string | undefined => {
  if (kind === "skill") return isEntry(path) ? name : undefined
  return skills.find((skill) => skill.path === path || isEntry(below(skill.path, path) ?? ""))?.name
}

/** Collects the bytes behind a pin's digests. Whoever offers them, only a match is taken. */
class Search {
  readonly found: Array<LoadedFile> = []
  readonly missing: Map<string, PinnedFile>

  constructor(
    readonly pin: Pin,
    wanted: ReadonlyArray<PinnedFile>,
    private readonly project: Project,
  ) {
    this.missing = new Map(wanted.map((file) => [file.path, file]))
  }

  offer(path: string, bytes: Uint8Array | undefined): void {
    const wanted = this.missing.get(path)
    if (!wanted || !bytes) return
    const name = nameAt(this.pin, path)
    const file = (bytes: Uint8Array) => ({ path, bytes, executable: wanted.executable === true })
    const matches = (file: LoadedFile) => this.project.fingerprint(file).digest === wanted.digest
    const match = [file(bytes)].find(matches) ?? (name ? [file(withName(bytes, name))].find(matches) : undefined)
    if (!match) return
    this.found.push(match)
    this.missing.delete(path)
  }

  offerTree(files: ReadonlyArray<TreeFile>) {
    const needed = files.filter(({ path }) => this.missing.has(path))
    return Effect.map(loadAll(needed, this.pin.name), (loaded) => {
      for (const { path, bytes } of loaded) this.offer(path, bytes)
    })
  }
}

const searchNearby = Effect.fnUntraced(function* (search: Search, project: Project, last: LastWritten | undefined) {
  const named = Array.from(search.missing.values(), ({ path, digest }) => ({ path, digest: Digest.make(digest) }))
  const candidates = [...(last?.files ?? []), ...named]
  const stored = yield* readBlobs(candidates.map(({ digest }) => digest))
  for (const { path, digest } of candidates) search.offer(path, stored.get(digest))
  for (const { path, bytes } of carriedBy(search.pin)) search.offer(path, bytes)
  for (const content of search.missing.size > 0 ? layOut(search.pin, yield* project.foldersOf(search.pin)) : []) {
    const found = search.missing.size > 0 ? yield* (yield* AgentFolders).look(content) : undefined
    const origins = new Map(content.files.map(({ path, from = path }) => [path, from]))
    if (found?.kind === "folder")
      yield* search.offerTree(found.files.map((file) => ({ ...file, path: origins.get(file.path) ?? file.path })))
  }
})

const searchSource = Effect.fnUntraced(function* (search: Search, source: OpenSource) {
  yield* search.offerTree(source.tree.files)
  if (search.missing.size === 0 || search.pin.kind !== "plugin") return
  // A plugin without a manifest is pinned at the marketplace that says where it is.
  for (const { path, bytes } of (yield* readUpstream(source, "plugin", search.pin.name, search.pin.whole)).files)
    search.offer(path, bytes)
})

export type ObtainError =
  InstallError | DiskRefusal | Refused<"needs-confirmation" | "needs-script-consent" | "needs-selection">

export interface Obtained {
  readonly pin: Pin
  /** What agents get. */
  readonly content: Either.Either<ReadonlyArray<LoadedFile>, ObtainError>
  /** As much as could be had of what the source gave, where that was asked for. */
  readonly base: ReadonlyArray<LoadedFile>
}

const mismatch = ({ name, source }: Pin, paths: ReadonlyArray<string>) =>
  new Refused({
    code: "digest-mismatch",
    message: `${source ? describeOrigin(source) : "The project"} does not have the ${name} that ${LOCK_FILE} names. Nothing was changed.`,
    facts: { name },
    remedies: [remedy("pin another version", "add", { source: null, agents: null })],
    details: paths.map((subject) => ({ subject, note: "missing, or its digest differs" })),
  })

/** Finds pins' files: in the ledger, then in the project's folders, and only then at their sources. */
export const obtain = Effect.fnUntraced(function* (
  project: Project,
  written: ReadonlyMap<string, LastWritten>,
  pins: ReadonlyArray<Pin>,
  withBase = false,
) {
  const searches = pins.map((pin) => new Search(pin, withBase ? pin.files : suppliedTo(pin), project))
  const remote = []
  for (const search of searches) {
    yield* searchNearby(search, project, written.get(keyOf(search.pin)))
    const { source } = search.pin
    if (search.missing.size > 0 && source) remote.push({ search, origin: yield* originOf(project.root, source) })
  }
  const fetched = yield* withSources(remote, (source, { search }) => searchSource(search, source))
  const failures = new Map(
    fetched.map(({ item, result }) => [item.search, Either.isLeft(result) ? result.left : undefined]),
  )

  return searches.map((search): Obtained => {
    const { pin, found, missing } = search
    const supplied = new Set(suppliedTo(pin).map(({ path }) => path))
    const lacking = [...missing.keys()].filter((path) => supplied.has(path))
    const content =
      lacking.length > 0
        ? Either.left(failures.get(search) ?? mismatch(pin, lacking))
        : Either.right([...found.filter(({ path }) => supplied.has(path)), ...carriedBy(pin)])
    return { pin, content, base: found }
  })
})
