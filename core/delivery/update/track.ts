import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readFiles } from "../../catalog/content.js"
import { SkillImported } from "../../catalog/skill/events.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { sameFiles } from "../../files/line-endings.js"
import { commonLines, nearest } from "../../files/merge.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { nearest as folderHolding, listingOf } from "../../install/discover/listing.js"
import { INSTALL_ERRORS } from "../../install/errors.js"
import { readLooseSkill } from "../../install/read/read-skill.js"
import { readingOf } from "../../install/read/reading.js"
import { NotFound, Refused, remedy, Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { type Origin, originOf, sourceRef, within } from "../../kernel/origin.js"
import { Progress } from "../../kernel/progress.js"
import type { Fact } from "../../ledger/events/definition.js"
import { passGate } from "../../ledger/gate.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting, together } from "../../ledger/rows/selection.js"
import { SourceHistory } from "../../source/history.js"
import { type OpenSource, Sources } from "../../source/sources.js"
import { cwd, Flag, Names } from "../agents/destination.js"
import { changeFolders, requireSameLock } from "../apply/change-folders.js"
import { finishWrites } from "../apply/finish-writes.js"
import { obtain } from "../lock/obtain.js"
import type { Project } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { localFiles, pinnedFiles, sourceFor } from "../lock/pinning.js"
import { type PlanContext, planContext } from "../plan/context.js"
import { decidePins, installedRows, lastWritten, type PinUpdate } from "../plan/pins.js"
import { AgentFolders } from "../port.js"
import { baseFinder } from "./find-base.js"
import { asTracked, findInstalled, type Installed, requireUnchanged } from "./installed.js"
import { Identified } from "./report.js"
import { isNestedEntry, linesOfSkill, matcher, RELATED, similarity, skillsIn } from "./source-skills.js"

type Files = ReadonlyArray<LoadedFile>

const Base = Schema.Literal("newest", "history", "guessed").annotations({
  description: "What it was copied from: the newest version, an earlier one, or with no history, the lines both share",
})

interface Upstream {
  readonly origin: Origin
  /** What the source calls it. */
  readonly name: string
  readonly base: Files
  readonly found: typeof Base.Type
}

interface Tracking extends Upstream {
  readonly one: Installed
  readonly files: Files
}

/**
 * A script that the copy lacks was never agreed to, and the `skills` CLI leaves out metadata.json. Neither is a
 * deletion of the user's, and nor is a lost execute bit an edit: an update offers them all as new.
 * Skills below its folder that it has none of are separate skills.
 */
const asCopied = (base: Files, copy: Files): Files => {
  const own = new Map(copy.map((file) => [file.path, file]))
  const separate = new Set(copy.some(isNestedEntry) ? [] : base.filter(isNestedEntry).map(({ path }) => parentOf(path)))
  return base
    .filter(({ path }) => folderHolding(separate, path) === undefined)
    .filter((file) => own.has(file.path) || !(isScript(file) || lastPart(file.path) === "metadata.json"))
    .map((file) => ({ ...file, executable: own.get(file.path)?.executable ?? file.executable }))
}

/** Finds a copy's skill in a source, and the version that it was copied from. */
const upstreamFinder = Effect.fnUntraced(function* (source: OpenSource) {
  const warnings: Array<Warning> = []
  const history = yield* Effect.catchAll((yield* SourceHistory).open(source.origin), ({ message }) => {
    warnings.push({ code: "no-history", message: `The history of the source could not be read. ${message}` })
    return Effect.succeed(undefined)
  })
  const [find, findBase] = [matcher(yield* skillsIn(source)), history && baseFinder(history)]
  const reading = readingOf(source, listingOf(source.tree))

  const upstreamOf = Effect.fnUntraced(function* ({ asked }: Installed, files: Files, isNamed: boolean) {
    const lines = linesOfSkill(files)
    const match = find.named(asked, lines)[0] ?? find.alike(lines)[0]
    const draft = match && (yield* Effect.orElseSucceed(readLooseSkill(reading, match.path), () => undefined))
    const newest = match && draft && { origin: within(source.origin, match.path), name: draft.name, files: draft.files }
    const folder = newest && (newest.origin.path ?? "")
    const past = findBase && (yield* findBase(asked, folder, source.origin.path ?? "", files))

    const [now, then] = [newest && asCopied(newest.files, files), past && asCopied(past.files, files)]
    let upstream: Upstream | undefined
    if (newest && now && (then ? sameFiles(now, then) || nearest([then, now], files) === now : sameFiles(now, files))) {
      upstream = { ...newest, base: now, found: "newest" }
    } else if (past && then) {
      // A working folder is read as it stands, so no commit names a version of it.
      const origin = originOf({ ...source.origin, path: past.folder, commit: source.origin.commit && past.commit })
      upstream = { origin, name: past.folder === folder && newest ? newest.name : asked, base: then, found: "history" }
    } else if (newest && now) {
      const origin = originOf({ ...newest.origin, commit: undefined })
      upstream = { ...newest, origin, base: commonLines(files, now), found: "guessed" }
    }
    if (!upstream) return "The source has no skill of this name or with this text."
    const isRelated =
      similarity(lines, linesOfSkill(upstream.found === "history" ? upstream.base : (now ?? []))) >= RELATED
    return isNamed || isRelated
      ? upstream
      : "The source's skill of this name has other text. Name it to track it anyway."
  })
  return { upstreamOf, warnings }
})

const decideTrack = Effect.fnUntraced(function* (
  context: PlanContext,
  project: Project | undefined,
  trackings: ReadonlyArray<Tracking>,
  now: string,
) {
  const facts: Array<Fact> = []
  for (const { one, origin, name, base } of trackings) {
    if (one.scope !== "library" || one.kind !== "skill") continue
    yield* requireUnchanged(context.catalog, one)
    const upstream = context.collector.files(base)
    const previous = one.record
    if (previous.upstream === upstream && JSON.stringify(previous.origin) === JSON.stringify(origin)) continue
    const skill: Skill = { ...previous, source: "imported", asked: name, origin, upstream, updatedAt: now }
    facts.push(SkillImported.make({ skill, previous }))
  }
  if (!project || trackings.every(({ one }) => one.scope === "library")) return facts

  yield* requireSameLock(project)
  const written = yield* lastWritten(context.catalog, context.machine, project)
  const updates: Array<PinUpdate> = []
  for (const { one, origin, base, files } of trackings) {
    if (one.scope !== "project") continue
    const [last, pinned] = [written.get(keyOf(one.pin)), pinnedFiles(base, project.fingerprint)]
    // Without a commit there is no getting these bytes again, so the lock goes on carrying them.
    const local = localFiles(pinned, origin.commit ? pinned : [], files, project.fingerprint)
    const pin: Pin = { ...one.pin, source: yield* sourceFor(project.root, origin), files: pinned, local }
    // Only the lock changes. What was written to the folders, if anything, stays as it is.
    const installed = last ? { ...last.installed, pin: context.collector.pin(pin) } : null
    updates.push({ kind: pin.kind, name: pin.name, pin, installed, before: [], after: [], handling: "spare" })
  }
  return [...facts, ...(yield* decidePins(context, project, "adopt", updates)).facts]
})

export const track = operation({
  summary: "Give skills that have no source their upstream, and keep their edits",
  access: "admin",
  input: Schema.Struct({
    source: Schema.String,
    ref: Schema.optional(Schema.String),
    names: Names,
    cwd,
    global: Flag,
    project: Flag,
    dryRun: Flag,
  }),
  output: Schema.Struct({
    tracked: Schema.Array(
      Schema.Struct({
        ...Identified.fields,
        commit: Schema.optional(Schema.String),
        base: Base,
        edited: Schema.Boolean,
      }),
    ),
    skipped: Schema.Array(Schema.Struct({ ...Identified.pick("name", "scope").fields, reason: Schema.String })),
    warnings: Schema.Array(Warning),
  }),
  errors: [
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "invalid-input",
    "invalid-lock",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
    "purged",
  ],
  run: Effect.fn("track")(function* ({ source: typed, ref, dryRun, ...scope }) {
    const isNamed = (scope.names ?? []).length > 0
    if (!dryRun) yield* finishWrites()
    const { project, installed } = yield* findInstalled(scope)
    const whole = isNamed && installed.find(({ kind }) => kind !== "skill")
    if (whole) {
      const message = `${whole.name} is a ${whole.kind === "plugin" ? "plugin" : "runnable skill"}, which has no edits to keep.`
      const remedies = [remedy("take it from this source", "add", { source: typed, onConflict: "overwrite" })]
      return yield* new Refused({ code: "invalid-input", message, facts: { name: whole.name }, remedies })
    }
    const source = yield* (yield* Sources).open({ typed, ref })
    // A skill that was adopted with this source but no commit has no sure base yet.
    const lacksBase = ({ from }: Installed) =>
      from?.location === source.origin.location && !from.commit && !!source.origin.commit
    const wanted = installed.filter((one) => one.kind === "skill" && (isNamed || !asTracked(one) || lacksBase(one)))
    if (wanted.length === 0) return { tracked: [], skipped: [], warnings: source.warnings }

    const pins = wanted.flatMap((one) => (one.scope === "project" ? [one.pin] : []))
    const obtained = new Map((project ? yield* obtain(project, new Map(), pins) : []).map((one) => [one.pin, one]))
    const { upstreamOf, warnings } = yield* upstreamFinder(source)
    const trackings: Array<Tracking> = []
    const skipped = []
    for (const [done, one] of wanted.entries()) {
      ;(yield* Progress).report({ label: "Comparing", done, total: wanted.length })
      const files = yield* one.scope === "library"
        ? readFiles(one.record.digest, one.name)
        : (obtained.get(one.pin)?.content ?? Effect.succeed([]))
      const upstream = yield* upstreamOf(one, files, isNamed)
      if (typeof upstream !== "string") trackings.push({ ...upstream, one, files })
      else if (!isNamed) skipped.push({ name: one.name, scope: one.scope, reason: upstream })
      else {
        return yield* new NotFound({
          code: "not-found",
          message: `${sourceRef(source.origin)} has no skill named ${one.name}, nor one with its text. Nothing was changed.`,
          facts: { name: one.name },
          remedies: [remedy("see what it has", "add", { source: typed, list: true })],
        })
      }
    }

    const result = {
      tracked: trackings.map(({ one: { name, kind, scope }, origin, base, found, files }) => ({
        name,
        kind,
        scope,
        source: sourceRef(origin),
        commit: origin.commit,
        base: found,
        edited: !sameFiles(base, files),
      })),
      skipped,
      warnings: [...source.warnings, ...warnings],
    }
    if (trackings.length === 0) return result
    const rows = trackings.flatMap(({ one }) => (one.scope === "library" ? [skills.row(one.record.id)] : []))
    const selection = (machine: string) => together([selecting(...rows), installedRows(machine)])
    if (dryRun) {
      const machine = (yield* (yield* AgentFolders).machine) ?? ""
      const context = yield* planContext(yield* readCatalog(selection(machine)), machine)
      const facts = yield* decideTrack(context, project, trackings, "")
      return yield* Effect.as(passGate({ facts, blobs: context.collector.blobs }), result)
    }
    return yield* changeFolders(
      (context, now) => Effect.map(decideTrack(context, project, trackings, now), (facts) => ({ facts, result })),
      selection,
    )
  }, Effect.scoped),
})
