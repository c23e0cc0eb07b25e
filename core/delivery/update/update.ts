import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Side } from "../../files/merge.js"
import type { Severity } from "../../inspect/finding.js"
import { withAccepted } from "../../install/accept.js"
import type { Consent } from "../../install/consent.js"
import { stage } from "../../install/stage.js"
import { type Hashing, Sha256 } from "../../kernel/digest.js"
import type { Refused, SkillbookError } from "../../kernel/errors.js"
import { changeFolders, requireSameLock } from "../apply/change-folders.js"
import { finishWrites } from "../apply/finish-writes.js"
import { mergePending } from "../apply/merge-pending.js"
import { warningsOf } from "../apply/pending.js"
import { settleWiring } from "../forms/agreement.js"
import type { ObtainError } from "../lock/obtain.js"
import { obtain } from "../lock/obtain.js"
import type { Project } from "../lock/open-project.js"
import { readLastWritten } from "../plan/pins.js"
import { type Candidate, findCandidates } from "./candidates.js"
import { distinctPlaces } from "./conflicts.js"
import { decideUpdate, type Revision, rowsToUpdate, type Wanted } from "./decide-update.js"
import { gainsIn } from "./gains.js"
import { identify, isWhole, type Scope } from "./installed.js"
import { withScriptsSettled } from "./new-scripts.js"
import type { Packages } from "./packages.js"
import type { Explained } from "./report.js"
import { describeRevision, hasConflicts, isReady, refusalOf, review } from "./review.js"
import { placeId } from "./reviewed.js"

export interface UpdateRequest extends Scope {
  readonly scripts?: Consent | undefined
  readonly whole?: boolean | undefined
  readonly resolve?: Side | "edit" | undefined
  readonly failOn?: Severity | undefined
  readonly keepGoing?: boolean | undefined
  readonly dryRun?: boolean | undefined
  readonly yes?: boolean | undefined
}

const explained = ({ tracked }: Candidate, { message, details = [], remedies }: SkillbookError): Explained => ({
  ...identify(tracked),
  reason: [message.split("\n")[0], ...details.slice(0, 3).map(({ subject, note }) => `  ${subject}   ${note}`)].join(
    "\n",
  ),
  remedies,
})

const placesOf = (sha256: Hashing, { conflicts }: Revision) => {
  const texts = new Set(conflicts.flatMap(({ path, marked }) => (marked === undefined ? [] : [path])))
  return distinctPlaces(conflicts).map((one) => ({ ...one, id: placeId(sha256, one), isText: texts.has(one.path) }))
}

const pinsAmong = (candidates: ReadonlyArray<Candidate>) =>
  candidates.flatMap(({ tracked }) => (tracked.scope === "project" ? [tracked.pin] : []))

/** The slow work before a decision: asks about scripts, finds pins' files, and hashes plugins. */
const prepare = Effect.fnUntraced(function* (
  project: Project | undefined,
  newer: ReadonlyArray<Candidate>,
  isNewer: (candidate: Candidate) => boolean,
  { scripts, whole, dryRun }: UpdateRequest,
  resolution: Side | undefined,
) {
  const pins = pinsAmong(newer)
  const installed = project && pins.length > 0 ? yield* readLastWritten(project, pins) : undefined
  const { settled, refused } = yield* withScriptsSettled(newer, installed, scripts, whole)
  const wired = settled
    .filter((one) => !dryRun && isWhole(one.tracked) && !refused.has(one) && isNewer(one))
    .map((candidate) => ({
      candidate,
      name: candidate.tracked.name,
      whole: true as const,
      files: candidate.upstream.files,
    }))
  const { declined, refusal } = yield* settleWiring(wired, whole)
  for (const { candidate } of declined) refused.set(candidate, refusal)
  const candidates = settled.filter((candidate) => !refused.has(candidate) && isNewer(candidate))
  const obtained = project && installed ? yield* obtain(project, installed, pinsAmong(candidates), true) : []
  const held = new Map(obtained.map((one) => [one.pin, one]))

  const [wanted, failed]: [
    Array<Wanted>,
    Array<readonly [Candidate, ObtainError | Refused<"needs-script-consent" | "needs-confirmation">]>,
  ] = [[], [...refused]]
  for (const candidate of candidates) {
    const { tracked, upstream, consent } = candidate
    const pin = tracked.scope === "project" ? held.get(tracked.pin) : undefined
    if (!pin) {
      const staged =
        upstream.plugin && (yield* stage({ skills: [], plugins: [{ ...upstream.plugin, scripts: consent }] }))
      wanted.push({ candidate, resolution, staged: staged?.plugins[0] })
    } else if (Either.isLeft(pin.content)) failed.push([candidate, pin.content.left])
    else wanted.push({ candidate, resolution, pinned: { base: pin.base, before: pin.content.right } })
  }
  return { wanted, failed }
})

/** Takes newer versions, merged with the user's edits, as one change. */
export const takeUpdates = Effect.fnUntraced(function* <R>(request: UpdateRequest, packages: Packages<R>) {
  const { resolve, failOn, keepGoing = false, dryRun = false, yes = false } = request
  const [sha256, tolerant, resolution] = [yield* Sha256, keepGoing || dryRun, resolve === "edit" ? undefined : resolve]
  const describe = (revision: Revision) => describeRevision(sha256, revision)
  const applied = yield* dryRun ? finishWrites() : mergePending(resolution)
  const { project, newer, isNewer, checked, markReported } = yield* findCandidates(request, packages)
  const scripts = request.scripts ?? (dryRun ? "keep" : undefined)
  const { wanted, failed } = yield* prepare(project, newer, isNewer, { ...request, scripts }, resolution)
  if (!tolerant && failed[0]) return yield* failed[0][1]

  // With nothing to ask and nothing to pass over, the decision itself is the only one needed.
  const isAllOrNothing = yes && !tolerant && !failOn && resolve !== "edit"
  const asksAbout = (revision: Revision) => !dryRun && (!yes || (resolve === "edit" && hasConflicts(revision)))
  const { agreed, declined } = yield* review(project, isAllOrNothing ? [] : wanted, { asksAbout, tolerant, failOn })
  const [ready, all] = [agreed.filter(isReady), [...agreed, ...declined]]
  const obstructed = all.flatMap((one) =>
    one.obstacle && !hasConflicts(one) ? [[one.wanted.candidate, one.obstacle] as const] : [],
  )
  const result = {
    updated: dryRun ? ready.map(describe) : [],
    conflicts: all.filter(hasConflicts).map((one) => ({ ...describe(one), places: placesOf(sha256, one) })),
    skipped: [...failed, ...obstructed].map(([candidate, error]) => explained(candidate, error)),
    declined: declined.filter(isReady).map(({ wanted }) => identify(wanted.candidate.tracked)),
    ...checked,
    warnings: warningsOf(applied),
  }
  const forbidden = all.filter(({ obstacle }) => obstacle?.code === "policy" || obstacle?.code === "findings")
  if (dryRun) return yield* (keepGoing ? undefined : refusalOf([...forbidden, ...ready])) ?? Effect.succeed(result)
  const taken = isAllOrNothing ? wanted : ready.map(({ wanted }) => wanted)
  if (taken.length === 0) return yield* Effect.as(markReported, result)

  const { revisions, warnings } = yield* changeFolders(
    Effect.fnUntraced(function* (context, now) {
      if (project) yield* requireSameLock(project)
      const { facts, revisions } = yield* decideUpdate(context, project, taken, now)
      return yield* refusalOf(revisions) ??
        Effect.succeed({
          facts: withAccepted(facts, revisions.map(gainsIn)),
          result: { revisions, warnings: applied.warnings },
        })
    }),
    (machine) => rowsToUpdate(machine, taken),
  )
  yield* markReported
  const updated = revisions.map(describe)
  const runnables = updated.filter(({ kind }) => kind === "runnable").map(({ name }) => name)
  return {
    ...result,
    updated,
    warnings: [...warnings, ...(runnables.length > 0 ? yield* packages.updated(runnables) : [])],
  }
})
