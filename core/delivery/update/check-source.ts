import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { lookUp, rowsNamed } from "../../catalog/skill/find.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { layoutOf } from "../../install/discover/layout.js"
import { listingOf, nearest } from "../../install/discover/listing.js"
import { planSource } from "../../install/plan.js"
import { NotFound, Refused, type SkillbookError } from "../../kernel/errors.js"
import { type Origin, samePlace, sourceRef, within } from "../../kernel/origin.js"
import type { Progress } from "../../kernel/progress.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { type OpenSource, Sources } from "../../source/sources.js"
import type { ObtainError } from "../lock/obtain.js"
import type { SharedSource } from "../lock/open-origins.js"
import { pluginUpstream, readUpstream, skillUpstream, type Upstream } from "../lock/upstream.js"
import { below } from "../paths.js"
import { isWhole, type Tracked } from "./installed.js"
import type { PackageError, Packages } from "./packages.js"
import type { NewSkill } from "./report.js"
import { isNestedEntry, linesOfSkill, matcher, RELATED, RENAMED, similarity, skillsIn } from "./source-skills.js"

export interface Checking<R> {
  readonly packages: Packages<R>
  readonly dryRun: boolean
  /** Whether to look for skills that are not installed. */
  readonly findNew: boolean
  /** What the source gave last time. */
  readonly lastFiles: (
    tracked: Tracked,
  ) => Effect.Effect<ReadonlyArray<LoadedFile>, ObtainError | NotFound<"purged">, R>
}

/** Undefined where the source answers and no longer has it. */
type Finding = Either.Either<Upstream | undefined, SkillbookError>

const readAt = Effect.fnUntraced(function* <R>(part: OpenSource, tracked: Tracked, packages: Packages<R>) {
  if (tracked.kind === "runnable") {
    const draft = yield* packages.read(part.tree)
    if (draft.name === tracked.asked) return skillUpstream(draft, part.origin)
    const message = `${sourceRef(part.origin)} now holds the package ${draft.name}, not ${tracked.asked}.`
    return yield* new Refused({ code: "invalid-manifest", message })
  }
  if (tracked.kind === "skill" && ![...part.tree.files, ...part.tree.unsafe].some(({ path }) => isEntry(path)))
    return yield* new NotFound({ code: "not-found", message: `${sourceRef(part.origin)} has no SKILL.md.` })
  return yield* readUpstream(part, tracked.kind, tracked.asked, isWhole(tracked))
})

/** The folders that had a SKILL.md at a commit, where that can be known. */
const foldersAt = (root: Origin) =>
  Effect.cachedFunction((commit: string | undefined) =>
    commit === undefined
      ? Effect.succeed(undefined)
      : Effect.flatMap(Sources, (sources) => sources.open({ origin: { ...root, commit } })).pipe(
          Effect.map(
            (then): ReadonlySet<string> =>
              new Set(then.tree.files.filter(({ path }) => isEntry(lastPart(path))).map(({ path }) => parentOf(path))),
          ),
          Effect.orElseSucceed(() => undefined),
          Effect.scoped,
        ),
  )

const nameOf = ({ skills }: Upstream) => skills[0]?.draft.name

/** What its source called a skill when it was taken. A pin, or a tracked copy, may have come with another name. */
const formerName = ({ asked, from }: Tracked) =>
  from?.commit
    ? Effect.flatMap(Sources, (sources) => sources.open({ origin: from })).pipe(
        Effect.flatMap((then) => readUpstream(then, "skill", asked)),
        Effect.map((then) => nameOf(then) ?? asked),
        Effect.orElseSucceed(() => asked),
        Effect.scoped,
      )
    : Effect.succeed(asked)

const movedPlugin = Effect.fnUntraced(function* (source: OpenSource, tracked: Tracked) {
  const { name, asked } = tracked
  const plan = yield* Effect.catchTag(
    planSource(source, { plugins: [asked], whole: isWhole(tracked) }),
    "NotFound",
    () => Effect.void,
  )
  const plugin = plan?.plugins[0]
  if (!plugin) return undefined
  const origin = plugin.listedAt ?? plugin.origin
  if (name === asked) return pluginUpstream(plugin, origin)
  const message = `It has moved to ${sourceRef(origin)}, and from there it would replace the other plugin named ${asked}.`
  return yield* new Refused({ code: "name-taken", message })
})

const hasMovedOn = ({ from }: Tracked, { origin }: Upstream) => !origin.commit || origin.commit !== from?.commit

const isInLibrary = (name: string, origin: Origin) =>
  Effect.map(readCatalog(selecting(...rowsNamed(name))), (catalog) => {
    const held = lookUp(catalog, name)?.origin
    return held !== undefined && samePlace(held, origin)
  })

/** Asks one source for the newest version of each thing that came from it, wherever it now keeps that. */
export const checkSource = Effect.fnUntraced(function* <R>(
  source: SharedSource,
  group: ReadonlyArray<Tracked>,
  { packages, dryRun, findNew, lastFiles }: Checking<R>,
) {
  const foldersThen = yield* foldersAt(source.root)

  /** Skills below the root of what was added are separate, unless they came as its files. Below any other they are files. */
  const ownPart = Effect.fnUntraced(function* (part: OpenSource, tracked: Tracked) {
    const { tree, origin } = part
    if (tracked.kind !== "skill" || !tree.files.some(isNestedEntry) || (yield* lastFiles(tracked)).some(isNestedEntry))
      return part
    const wasRoot =
      !origin.path ||
      [...((yield* foldersThen(tracked.from?.commit)) ?? [])].some((folder) => below(origin.path ?? "", folder))
    return wasRoot ? { ...part, tree: { ...tree, ...listingOf(tree, layoutOf(tree).skillFolders).skillAt("") } } : part
  })

  const findings = new Map<Tracked, Finding>()
  const missing: Array<Tracked> = []
  /** Skills whose folders now hold another name: each was renamed, or its folder was reused. */
  const displaced = new Map<Tracked, { readonly name: string; readonly occupant: Upstream }>()
  const isRegistry = source.root.kind === "registry"
  for (const tracked of group) {
    const part: Effect.Effect<OpenSource, PackageError, R | Progress | Scope.Scope> = isRegistry
      ? packages.release(tracked.origin, dryRun)
      : source.at(tracked.origin.path)
    const found = yield* Effect.either(
      part.pipe(
        Effect.flatMap((opened) => ownPart(opened, tracked)),
        Effect.flatMap((own) => readAt(own, tracked, packages)),
      ),
    )
    findings.set(tracked, found)
    if (!isRegistry && Either.isLeft(found) && found.left._tag === "NotFound") missing.push(tracked)

    const occupant = tracked.kind === "skill" && Either.getOrUndefined(found)
    if (!occupant || nameOf(occupant) === tracked.asked || !hasMovedOn(tracked, occupant)) continue
    const name = yield* formerName(tracked)
    if (name === nameOf(occupant)) continue
    const message = `${sourceRef(tracked.origin)} now holds ${nameOf(occupant)}, not ${name}.`
    findings.set(tracked, Either.left(new NotFound({ code: "not-found", message })))
    displaced.set(tracked, { name, occupant })
    missing.push(tracked)
  }
  const mayHaveNews = ([tracked, found]: readonly [Tracked, Finding]) =>
    Either.isRight(found) && found.right && hasMovedOn(tracked, found.right)
  const needsWhole = missing.length > 0 || (findNew && !isRegistry && [...findings].some(mayHaveNews))
  // A source that cannot be opened whole leaves what is missing as unreachable, not as gone.
  const whole = needsWhole ? Either.getOrUndefined(yield* Effect.either(source.whole)) : undefined
  if (!whole) return { findings, fresh: [] }

  const taken = { project: new Set<string>(), library: new Set<string>() }
  // A plugin, or a skill with others among its files, accounts for every skill in its folder.
  const enclosing = new Set<string>()
  const takenNames = new Set(group.map(({ asked }) => asked))
  const record = (tracked: Tracked, found: Finding) => {
    findings.set(tracked, found)
    const upstream = Either.getOrUndefined(found)
    const path = (upstream?.plugin ?? upstream ?? tracked).origin.path ?? ""
    if (upstream || (Either.isLeft(found) && found.left._tag !== "NotFound")) taken[tracked.scope].add(path)
    if (upstream?.plugin || upstream?.files.some(isNestedEntry)) enclosing.add(path)
    for (const { draft } of upstream?.skills ?? []) takenNames.add(draft.name)
  }
  for (const [tracked, found] of findings) record(tracked, found)
  const scopes = [...new Set(group.map(({ scope }) => scope))]
  const others = yield* Effect.orElseSucceed(
    skillsIn(whole, (path) => scopes.some((scope) => !taken[scope].has(path))),
    () => undefined,
  )
  if (!others) return { findings, fresh: [] }
  const find = matcher(others)
  const reused = new Set(Array.from(displaced.keys(), ({ origin }) => origin.path ?? ""))

  /** A folder that was there before is another skill, unless it is a copy of this one. */
  const movedSkill = Effect.fnUntraced(function* (tracked: Tracked, by: "name" | "content") {
    const lines = linesOfSkill(yield* lastFiles(tracked))
    const { name: wanted = tracked.asked, occupant } = displaced.get(tracked) ?? {}
    const [home, kept] = [tracked.origin.path ?? "", occupant ? similarity(lines, linesOfSkill(occupant.files)) : 0]
    for (const { path, name, similarity } of by === "name" ? find.named(wanted, lines) : find.alike(lines)) {
      if (taken[tracked.scope].has(path)) continue
      // What is in its old folder has the better claim.
      if (by === "content" ? similarity <= kept : similarity < RELATED && kept >= RENAMED) break
      if (!reused.has(path) && (by === "content" || similarity < RELATED)) {
        const wasThere = (yield* foldersThen(tracked.from?.commit))?.has(path)
        if (wasThere ?? (by === "content" && (yield* isInLibrary(name, within(whole.origin, path))))) continue
      }
      return yield* readAt(yield* source.at(path), tracked, packages)
    }
    // Under a new name, it is the same skill only if its text is related, or it is the source itself.
    return by === "content" && !taken[tracked.scope].has(home) && (kept >= RELATED || home === "")
      ? occupant
      : undefined
  })
  const movedPackage = (tracked: Tracked) =>
    Effect.firstSuccessOf([
      ...layoutOf(whole.tree).runnableFolders.map((path) =>
        Effect.flatMap(source.at(path), (part) => readAt(part, tracked, packages)),
      ),
      Effect.succeed(undefined),
    ])

  for (const tracked of missing) {
    if (tracked.kind === "skill") record(tracked, yield* Effect.either(movedSkill(tracked, "name")))
    else if (tracked.kind === "plugin") record(tracked, yield* Effect.either(movedPlugin(whole, tracked)))
    else record(tracked, yield* Effect.either(movedPackage(tracked)))
  }
  // Names go first, so that a rename does not take the folder of a skill that only moved.
  for (const tracked of missing) {
    const found = findings.get(tracked)
    if (tracked.kind === "skill" && found && Either.isRight(found) && !found.right)
      record(tracked, yield* Effect.either(movedSkill(tracked, "content")))
  }

  const isTaken = (path: string) =>
    scopes.some((scope) => taken[scope].has(path)) || nearest(enclosing, path) !== undefined
  const untaken = findNew ? others.filter(({ path, name }) => !takenNames.has(name) && !isTaken(path)) : []
  if (untaken.length === 0) return { findings, fresh: [] }
  const age = (one: Tracked) => (one.scope === "library" ? one.record.updatedAt : "")
  const commit = group.reduce((oldest, one) => (age(one) < age(oldest) ? one : oldest)).from?.commit
  const before = yield* foldersThen(commit)
  const namesBefore = new Set(Array.from(before ?? [], lastPart))
  const fresh = untaken
    .filter(({ path, name }) => !namesBefore.has(reused.has(path) ? name : lastPart(path)))
    .map(({ name }): NewSkill => ({ name, source: sourceRef(source.root), since: before && commit }))
  return { findings, fresh }
})
