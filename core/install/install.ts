import * as Effect from "effect/Effect"
import { wiringDigest } from "../catalog/plugin/wiring.js"
import type { OnConflict } from "../catalog/skill/admit.js"
import type { Severity } from "../inspect/finding.js"
import { type Blob, Sha256 } from "../kernel/digest.js"
import { Refused, retryWith } from "../kernel/errors.js"
import { Progress } from "../kernel/progress.js"
import { change, type Decision } from "../ledger/change.js"
import type { Fact } from "../ledger/events/definition.js"
import { passGate } from "../ledger/gate.js"
import { readCatalog } from "../ledger/library.js"
import { evolve } from "../ledger/rows/project.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { acceptFindings, arrivalsOf, asJudged, withAccepted } from "./accept.js"
import type { Terms } from "./admit-plugins.js"
import { conflictRefusal, fingerprintOf, readReplacements } from "./conflicts.js"
import { type Consent, filesOf, needsConsent, scriptsToAsk, withConsent } from "./consent.js"
import { type Added, answersFor, changeOf, hasOpenConflicts, judge, rowsToAdd } from "./decide.js"
import type { Plan } from "./plan.js"
import { Questions } from "./questions.js"
import type { Report } from "./report.js"
import { reportOf } from "./report-of.js"
import { type Staged, stage } from "./stage.js"

export interface Decisions {
  readonly scripts?: Consent | undefined
  readonly whole?: boolean | undefined
  readonly onConflict?: OnConflict | undefined
  readonly upgrade?: boolean | undefined
  readonly failOn?: Severity | undefined
  /** Of the preview that the user agreed to. */
  readonly fingerprint?: string | undefined
  /** For a preview that only shows what there is to choose from, which no policy refuses. */
  readonly list?: boolean | undefined
  /** For a preview with the findings and the text of each skill. */
  readonly contents?: boolean | undefined
}

/** More facts for the same change, decided on the catalog as the add leaves it. */
export type AlsoDecide<E, R> = (
  taken: Added["taken"],
  after: Catalog,
  blobs: ReadonlyArray<Blob>,
) => Effect.Effect<{ readonly facts: ReadonlyArray<Fact>; readonly blobs: ReadonlyArray<Blob> }, E, R>

const fingerprintIn = (catalog: Catalog, staged: Staged, upgrade: boolean | undefined) =>
  Effect.map(Sha256, (sha256) =>
    fingerprintOf(sha256, judge(catalog, staged, { onConflict: "error", upgrade, now: "" })),
  )

/** What an add would do, the answers that would settle its open conflicts, and what it would replace. */
const assess = Effect.fnUntraced(function* (catalog: Catalog, staged: Staged, terms: Terms) {
  const judgement = judge(catalog, staged, terms)
  const answers = hasOpenConflicts(judgement) ? answersFor(catalog, staged, terms) : undefined
  const replacements = yield* readReplacements(judgement, answers?.includes("overwrite") === true)
  return { judgement, answers, replacements }
})

const withWarnings = (plan: Plan, first: Plan["warnings"]): Plan => ({
  ...plan,
  warnings: [...first, ...plan.warnings],
})

const changedMeanwhile = () =>
  new Refused({
    code: "changed-meanwhile",
    message:
      "The source, or a skill that it meets in your library, changed after you were asked. Nothing was installed.",
    remedies: [retryWith("see what would happen now", { dryRun: true })],
  })

/** Asks about scripts and findings, which depend on no library, and stages what is agreed to. */
export const stageAgreed = Effect.fnUntraced(function* (plan: Plan, decisions: Decisions) {
  const carriers = scriptsToAsk(plan, decisions.whole)
  const consent =
    decisions.scripts ??
    (carriers.length > 0 ? yield* (yield* Questions).scripts(carriers, needsConsent(plan, carriers)) : "keep")
  const staged = yield* stage(withConsent(plan, consent))
  return { staged, ...(yield* acceptFindings(arrivalsOf(staged), decisions.failOn)) }
})

/** Puts a plan into the library as one change, having asked for whatever `decisions` leaves open. */
export const install = Effect.fn("install")(function* <E = never, R = never>(
  plan: Plan,
  decisions: Decisions,
  alsoDecide?: AlsoDecide<E, R>,
) {
  const questions = yield* Questions
  const { staged, notable, warnings } = yield* stageAgreed(plan, decisions)
  const sha256 = yield* Sha256
  const wiring = staged.plugins.flatMap(({ draft }) => (draft.whole && wiringDigest(sha256, filesOf(draft))) || [])
  if (wiring.length > 0 && decisions.whole !== false) yield* questions.agreed(wiring)
  const progress = yield* Progress

  const { upgrade } = decisions

  /** Gives the report, or else the open conflicts and the fingerprint that an answer to them holds for. */
  const commit = (onConflict: OnConflict, agreed: string | undefined) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const fingerprint = Effect.suspend(() => fingerprintIn(catalog, staged, upgrade))
        if (agreed !== undefined && agreed !== (yield* fingerprint)) return yield* changedMeanwhile()
        const { judgement, answers, replacements } = yield* assess(catalog, staged, { onConflict, upgrade, now })
        if (answers) {
          const open = { refusal: conflictRefusal(judgement, answers, replacements), fingerprint: yield* fingerprint }
          const undecided: Decision<Report | typeof open> = { facts: [], result: open }
          return undecided
        }
        const { facts, blobs, taken } = changeOf(catalog, judgement)
        const more = alsoDecide ? yield* alsoDecide(taken, evolve(catalog, facts), blobs) : { facts: [], blobs: [] }
        progress.report({ label: "Storing" })
        return {
          facts: withAccepted(facts.concat(more.facts), asJudged(notable, judgement)),
          blobs: blobs.concat(more.blobs),
          result: reportOf(catalog, withWarnings(plan, warnings), staged, judgement, replacements),
        }
      }),
      { catalog: alsoDecide ? undefined : rowsToAdd(staged, upgrade) },
    )

  let result = yield* commit(decisions.onConflict ?? "error", decisions.fingerprint)
  if ("refusal" in result && decisions.onConflict === undefined) {
    result = yield* commit(yield* questions.conflicts(result.refusal), result.fingerprint)
  }
  return "refusal" in result ? yield* result.refusal : result
})

/** What `install` would do. A decision that is missing is reported, not asked for. */
export const preview = Effect.fn("preview")(function* (
  plan: Plan,
  { scripts, whole, onConflict = "error", upgrade, list, failOn, contents }: Decisions,
) {
  const staged = yield* stage(withConsent(plan, scripts ?? "keep"))
  const catalog = yield* readCatalog(rowsToAdd(staged, upgrade))
  const { judgement, answers, replacements } = yield* assess(catalog, staged, { onConflict, upgrade, now: "" })
  const needs: Array<Report["needs"][number]> = []
  if (scripts === undefined && scriptsToAsk(plan, whole).length > 0) needs.push("scripts")
  if (answers) needs.push("conflicts")
  if (!list) {
    // While the answer about scripts is open, only what both answers would take can be refused.
    const least = needs.includes("scripts") ? yield* stage(withConsent(plan, "drop")) : staged
    const terms = { onConflict: answers ? "skip" : onConflict, upgrade, now: "" } as const
    // Staging gives new ids, whose rows the first read did not select.
    const rows = least === staged ? catalog : yield* readCatalog(rowsToAdd(least, upgrade))
    yield* passGate(changeOf(rows, judge(rows, least, terms)))
  }
  const { warnings } = yield* acceptFindings(arrivalsOf(staged), failOn, true)
  const report = reportOf(catalog, withWarnings(plan, warnings), staged, judgement, replacements, contents)
  const fingerprint = yield* fingerprintIn(catalog, staged, upgrade)
  return { ...report, needs, answers, fingerprint, dryRun: true } satisfies Report
})
