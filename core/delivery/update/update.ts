import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { packFiles } from "../../files/file-list.js"
import { sameText, withoutCrlf } from "../../files/line-endings.js"
import type { Side } from "../../files/merge.js"
import { patchOf } from "../../files/patch.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Consent } from "../../install/consent.js"
import { stage } from "../../install/stage.js"
import { type Hashing, Sha256 } from "../../kernel/digest.js"
import { Refused, retryWith, type SkillbookError } from "../../kernel/errors.js"
import { readView } from "../../ledger/library.js"
import { changeFolders, requireSameLock } from "../apply/change-folders.js"
import { finishWrites } from "../apply/finish-writes.js"
import { mergePending } from "../apply/merge-pending.js"
import { warningsOf } from "../apply/pending.js"
import { obtain } from "../lock/obtain.js"
import { joined } from "../paths.js"
import { planContext } from "../plan/context.js"
import { readLastWritten } from "../plan/pins.js"
import { AgentFolders } from "../port.js"
import { Approval, type Proposal } from "./approval.js"
import { type Candidate, describeCandidate, findCandidates } from "./candidates.js"
import { conflictError, distinctPlaces } from "./conflicts.js"
import { decideUpdate, type Revision, rowsToUpdate, type Wanted } from "./decide-update.js"
import { identify, type Scope } from "./installed.js"
import { withScriptsSettled } from "./new-scripts.js"
import type { Packages } from "./packages.js"
import type { Explained } from "./report.js"

export interface UpdateRequest extends Scope {
  readonly scripts?: Consent | undefined
  readonly resolve?: Side | "edit" | undefined
  readonly keepGoing?: boolean | undefined
  readonly dryRun?: boolean | undefined
  readonly yes?: boolean | undefined
}

/** A unified diff of two versions of a folder, blind to line endings. */
const diffOf = (sha256: Hashing, name: string, ...versions: ReadonlyArray<ReadonlyArray<LoadedFile>>) => {
  const [before, after] = versions.map((files) => new Map(files.map((file) => [file.path, file])))
  const paths = new Set(versions.flat().map(({ path }) => path))
  const patches = [...paths].sort().map((path) => {
    const sides = [before?.get(path), after?.get(path)]
    const [a, b] = sides
    if (a && b && a.executable === b.executable && sameText(a.bytes, b.bytes)) return ""
    const [old, next] = sides.map((file) => file && packFiles(sha256, [{ ...file, bytes: withoutCrlf(file.bytes) }]))
    const blobs = new Map([old, next].flatMap((one) => one?.blobs ?? []).map(({ digest, bytes }) => [digest, bytes]))
    return patchOf(joined(name, path), blobs, old?.files[0], next?.files[0])
  })
  return patches.join("")
}

const hasConflicts = ({ conflicts }: Revision) => conflicts.length > 0
const isReady = (revision: Revision) => !hasConflicts(revision) && !revision.obstacle
const theOthers = retryWith("update the others", { keepGoing: true })

/** Why these cannot all be committed, if anything is in the way. */
const refusalOf = (revisions: ReadonlyArray<Revision>): Refused | undefined => {
  const others = revisions.some(isReady) ? [theOthers] : []
  const conflicts = revisions.flatMap(({ conflicts }) => conflicts)
  if (conflicts.length > 0) {
    return conflictError(conflicts, ["Your version", "upstream's"], "Nothing was updated.", [
      retryWith("settle them in your editor", { resolve: "edit" }),
      retryWith("keep your side of them", { resolve: "mine" }),
      retryWith("take upstream's side", { resolve: "theirs" }),
      ...others,
    ])
  }
  const obstacle = revisions.find((revision) => revision.obstacle)?.obstacle
  if (!obstacle) return undefined
  const { code, message, details, facts, remedies = [] } = obstacle
  return new Refused({ code, message, details, facts, remedies: [...remedies, ...others] })
}

const unconfirmed = new Refused({
  code: "needs-confirmation",
  message: "The updates were not confirmed. Nothing was changed.",
  remedies: [retryWith("look at them", { dryRun: true }), retryWith("take them", { yes: true })],
})

const explained = ({ tracked }: Candidate, { message, details = [], remedies }: SkillbookError): Explained => ({
  ...identify(tracked),
  reason: [message.split("\n")[0], ...details.slice(0, 3).map(({ subject, note }) => `  ${subject}   ${note}`)].join(
    "\n",
  ),
  remedies,
})

/** Takes newer versions, merged with the user's edits, as one change. */
export const takeUpdates = Effect.fnUntraced(function* <R>(request: UpdateRequest, packages: Packages<R>) {
  const { scripts, resolve, dryRun, yes } = request
  const tolerant = request.keepGoing || dryRun
  const [disk, sha256, approval] = yield* Effect.all([AgentFolders, Sha256, Approval])
  const side = resolve === "edit" ? undefined : resolve
  const applied = yield* dryRun ? finishWrites() : mergePending(side)
  const { project, newer, isNewer, fingerprint, checked, markReported } = yield* findCandidates(request, packages)
  const pinsAmong = (some: ReadonlyArray<Candidate>) =>
    some.flatMap(({ tracked }) => (tracked.scope === "project" ? [tracked.pin] : []))
  const installed =
    project && pinsAmong(newer).length > 0 ? yield* readLastWritten(project, pinsAmong(newer)) : undefined

  const skipped: Array<Explained> = []
  const skip = <E extends SkillbookError>(candidate: Candidate, error: E) =>
    tolerant ? Effect.sync(() => skipped.push(explained(candidate, error))) : Effect.fail(error)
  const { settled, refused } = yield* withScriptsSettled(newer, installed, dryRun ? (scripts ?? "keep") : scripts)
  for (const [candidate, error] of refused) yield* skip(candidate, error)
  const candidates = settled.filter((candidate) => !refused.has(candidate) && isNewer(candidate))

  const obtained = project && installed ? yield* obtain(project, installed, pinsAmong(candidates), true) : []
  const held = new Map(obtained.map((one) => [one.pin, one]))
  const wanted: Array<Wanted> = []
  for (const candidate of candidates) {
    const { tracked, upstream, consent } = candidate
    const pin = tracked.scope === "project" ? held.get(tracked.pin) : undefined
    if (!pin && upstream.plugin) {
      const { plugins } = yield* stage({ skills: [], plugins: [{ ...upstream.plugin, scripts: consent }] })
      wanted.push({ candidate, resolution: side, staged: plugins[0] })
    } else if (!pin) wanted.push({ candidate, resolution: side })
    else if (Either.isLeft(pin.content)) yield* skip(candidate, pin.content.left)
    else wanted.push({ candidate, resolution: side, pinned: { base: pin.base, before: pin.content.right } })
  }

  const preview = Effect.fnUntraced(function* (some: ReadonlyArray<Wanted>) {
    if (some.length === 0) return []
    const machine = (yield* disk.machine) ?? ""
    const { catalog } = yield* readView({ catalog: rowsToUpdate(machine, some) })
    return (yield* decideUpdate(yield* planContext(catalog, machine), project, some, "")).revisions
  })
  const describe = (revision: Revision) => {
    const [{ base, before, after }, { candidate }] = [revision, revision.wanted]
    const versions = hasConflicts(revision) ? [base, candidate.upstream.files] : [before, after]
    return { ...describeCandidate(candidate, fingerprint), diff: diffOf(sha256, candidate.tracked.name, ...versions) }
  }

  const revisions = new Map((yield* preview(wanted)).map((revision) => [revision.wanted.candidate, revision]))
  const declined: Array<Revision> = []
  let open = dryRun ? [] : [...revisions.values()].filter((one) => !yes || (resolve === "edit" && hasConflicts(one)))
  while (open.length > 0) {
    const proposals = new Map(
      open.map((one): [Proposal, Revision] => [
        { ...describe(one), conflicts: one.conflicts, obstacle: one.obstacle?.message },
        one,
      ]),
    )
    const unanswered = (tolerant ? undefined : refusalOf([...revisions.values()])) ?? unconfirmed
    const answers = yield* approval.review([...proposals.keys()], unanswered)
    const resolved: Array<Wanted> = []
    for (const [proposal, revision] of proposals) {
      const resolution = answers.get(proposal)
      if (resolution) resolved.push({ ...revision.wanted, resolution })
      if (answers.has(proposal)) continue
      revisions.delete(revision.wanted.candidate)
      declined.push(revision)
    }
    const again = yield* preview(resolved)
    for (const revision of again) revisions.set(revision.wanted.candidate, revision)
    open = again.filter(hasConflicts)
  }

  const refusal = tolerant ? undefined : refusalOf([...revisions.values()])
  if (refusal) return yield* refusal
  const ready = [...revisions.values()].filter(isReady)
  const left = [...revisions.values(), ...declined]
  const result = {
    updated: ready.map(describe),
    conflicts: left.filter(hasConflicts).map((one) => ({ ...describe(one), places: distinctPlaces(one.conflicts) })),
    skipped: [
      ...skipped,
      ...left.flatMap((one) =>
        one.obstacle && !hasConflicts(one) ? [explained(one.wanted.candidate, one.obstacle)] : [],
      ),
    ],
    declined: declined.filter(isReady).map(({ wanted }) => identify(wanted.candidate.tracked)),
    ...checked,
    warnings: warningsOf(applied),
  }
  if (dryRun) return result
  if (ready.length === 0) return yield* Effect.as(markReported, result)

  const taken = ready.map(({ wanted }) => wanted)
  const done = yield* changeFolders(
    Effect.fnUntraced(function* (context, now) {
      if (project) yield* requireSameLock(project)
      const { facts, revisions } = yield* decideUpdate(context, project, taken, now)
      return yield* refusalOf(revisions) ?? Effect.succeed({ facts, result: { ...result, warnings: applied.warnings } })
    }),
    (machine) => rowsToUpdate(machine, taken),
  )
  yield* markReported
  const runnables = result.updated.filter(({ kind }) => kind === "runnable").map(({ name }) => name)
  return { ...done, warnings: [...done.warnings, ...(runnables.length > 0 ? yield* packages.updated(runnables) : [])] }
})
