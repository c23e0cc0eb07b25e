import * as Effect from "effect/Effect"
import { packFiles } from "../../files/file-list.js"
import { sameText, withoutCrlf } from "../../files/line-endings.js"
import { patchOf } from "../../files/patch.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Severity } from "../../inspect/finding.js"
import { type Hashing, Sha256 } from "../../kernel/digest.js"
import { Refused, retryWith } from "../../kernel/errors.js"
import { passGate } from "../../ledger/gate.js"
import { readView } from "../../ledger/library.js"
import type { Project } from "../lock/open-project.js"
import { joined } from "../paths.js"
import { planContext } from "../plan/context.js"
import { portably } from "../plan/fingerprints.js"
import { addressOf } from "../plan/layout.js"
import { AgentFolders } from "../port.js"
import { Approval, type Proposal } from "./approval.js"
import { describeCandidate } from "./candidates.js"
import { conflictError } from "./conflicts.js"
import { decideUpdate, type Revision, rowsToUpdate, type Wanted } from "./decide-update.js"
import { gainsIn, heldTo } from "./gains.js"
import type { Update } from "./report.js"

/** A unified diff of two versions of a folder, blind to line endings. */
export const diffOf = (sha256: Hashing, name: string, ...versions: ReadonlyArray<ReadonlyArray<LoadedFile>>) => {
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

export const describeRevision = (sha256: Hashing, revision: Revision): Update => {
  const [{ base, before, after }, { candidate }] = [revision, revision.wanted]
  const versions = hasConflicts(revision) ? [base, candidate.upstream.files] : [before, after]
  // Lines that are only in a folder are in neither version, and taking upstream's side may discard them.
  const folders = revision.wanted.resolution === "theirs" ? (revision.editedFolders ?? []) : []
  return {
    ...describeCandidate(candidate, portably(sha256)),
    sourceDigest: sha256.hex(JSON.stringify(candidate.offered.map(portably(sha256)))),
    gains: gainsIn(revision).findings,
    diff: [
      diffOf(sha256, candidate.tracked.name, ...versions),
      ...folders.map(({ place, displaced, rewrite }) =>
        diffOf(sha256, addressOf(place).replace(/^\//, ""), displaced.files, rewrite.put),
      ),
    ].join(""),
  }
}

export const hasConflicts = ({ conflicts }: Revision) => conflicts.length > 0
export const isReady = (revision: Revision) => !hasConflicts(revision) && !revision.obstacle
const theOthers = retryWith("update the others", { keepGoing: true })

/** Why these cannot all be committed, if anything is in the way. */
export const refusalOf = (revisions: ReadonlyArray<Revision>) => {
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

const preview = Effect.fnUntraced(function* (project: Project | undefined, wanted: ReadonlyArray<Wanted>) {
  if (wanted.length === 0) return []
  const machine = (yield* (yield* AgentFolders).machine) ?? ""
  const { catalog } = yield* readView({ catalog: rowsToUpdate(machine, wanted) })
  const decide = Effect.fnUntraced(function* (some: ReadonlyArray<Wanted>) {
    const context = yield* planContext(catalog, machine)
    const { facts, revisions } = yield* decideUpdate(context, project, some, "")
    const passing = Effect.as(passGate({ facts, blobs: context.collector.blobs }), undefined)
    return { revisions, refusal: yield* Effect.catchTag(passing, "Refused", Effect.succeed) }
  })
  const { revisions, refusal } = yield* decide(wanted)
  if (!refusal) return revisions
  // Each is tried alone, so that what a policy refuses is an obstacle to that update only.
  return yield* Effect.forEach(revisions, (one) =>
    Effect.map(decide([one.wanted]), ({ refusal }): Revision => (refusal ? { ...one, obstacle: refusal } : one)),
  )
})

interface Terms {
  readonly asksAbout: (revision: Revision) => boolean
  /** Whether one that cannot be taken leaves the others free to go ahead. */
  readonly tolerant: boolean
  readonly failOn: Severity | undefined
}

/** Works out each update and asks about it. Those that were agreed to may still have conflicts or obstacles. */
export const review = Effect.fnUntraced(function* (
  project: Project | undefined,
  wanted: ReadonlyArray<Wanted>,
  { asksAbout, tolerant, failOn }: Terms,
) {
  const [sha256, approval] = yield* Effect.all([Sha256, Approval])
  const agreed = new Map(
    (yield* preview(project, wanted)).map(heldTo(failOn)).map((revision) => [revision.wanted.candidate, revision]),
  )
  const declined: Array<Revision> = []
  const refusal = () => (tolerant ? undefined : refusalOf([...agreed.values()]))
  for (let open = [...agreed.values()].filter(asksAbout); open.length > 0; ) {
    const proposals = new Map(
      open.map((one): [Proposal, Revision] => [
        { ...describeRevision(sha256, one), conflicts: one.conflicts, obstacle: one.obstacle?.message },
        one,
      ]),
    )
    const answers = yield* approval.review([...proposals.keys()], refusal() ?? unconfirmed)
    const resolved: Array<Wanted> = []
    for (const [proposal, revision] of proposals) {
      const resolution = answers.get(proposal)
      if (resolution) resolved.push({ ...revision.wanted, resolution })
      if (answers.has(proposal)) continue
      agreed.delete(revision.wanted.candidate)
      declined.push(revision)
    }
    const again = (yield* preview(project, resolved)).map(heldTo(failOn))
    for (const revision of again) agreed.set(revision.wanted.candidate, revision)
    open = again.filter(hasConflicts)
  }
  return yield* refusal() ?? Effect.succeed({ agreed: [...agreed.values()], declined })
})
