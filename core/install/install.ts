import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { OnConflict } from "../catalog/skill/admit.js"
import type { Blob } from "../kernel/digest.js"
import type { SkillbookError } from "../kernel/errors.js"
import { Progress } from "../kernel/progress.js"
import { change } from "../ledger/change.js"
import type { Fact } from "../ledger/events/definition.js"
import { currentCatalog } from "../ledger/library.js"
import { evolve } from "../ledger/rows/project.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { type Consent, needsConsent, scriptsIn, withConsent } from "./consent.js"
import { type Added, decideAdd, judge } from "./decide.js"
import type { Plan } from "./plan.js"
import { Questions } from "./questions.js"
import type { Report } from "./report.js"
import { reportOf } from "./report-of.js"
import { stage } from "./stage.js"

export interface Decisions {
  readonly scripts?: Consent | undefined
  readonly onConflict?: OnConflict | undefined
  readonly upgrade?: boolean | undefined
}

/** More facts for the same change, decided on the catalog as the add leaves it. */
export type AlsoDecide<R> = (
  taken: Added["taken"],
  after: Catalog,
  blobs: ReadonlyArray<Blob>,
) => Effect.Effect<{ readonly facts: ReadonlyArray<Fact>; readonly blobs: ReadonlyArray<Blob> }, SkillbookError, R>

/** Puts a plan into the library as one change, having asked for whatever `decisions` leaves open. */
export const install = Effect.fn("install")(function* <R = never>(
  plan: Plan,
  decisions: Decisions,
  alsoDecide?: AlsoDecide<R>,
) {
  const questions = yield* Questions
  const carriers = scriptsIn(plan)
  const consent =
    carriers.length === 0
      ? undefined
      : (decisions.scripts ?? (yield* questions.scripts(carriers, needsConsent(plan, carriers))))
  const staged = yield* stage(consent ? withConsent(plan, consent) : plan)
  const progress = yield* Progress

  const commit = (onConflict: OnConflict) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const { judgement, facts, blobs, taken } = yield* decideAdd(catalog, staged, {
          onConflict,
          upgrade: decisions.upgrade,
          now,
        })
        const more = alsoDecide ? yield* alsoDecide(taken, evolve(catalog, facts), blobs) : { facts: [], blobs: [] }
        progress.report({ label: "Storing" })
        return {
          facts: facts.concat(more.facts),
          blobs: blobs.concat(more.blobs),
          result: reportOf(catalog, plan, staged, judgement),
        }
      }),
    )

  return yield* Effect.catchTag(commit(decisions.onConflict ?? "error"), "Refused", (refusal) =>
    refusal.code === "name-taken" && decisions.onConflict === undefined
      ? Effect.flatMap(questions.conflicts(refusal), commit)
      : refusal,
  )
})

/** What `install` would do. A decision that is missing is reported, not asked for. */
export const preview = Effect.fn("preview")(function* (
  plan: Plan,
  { scripts, onConflict = "error", upgrade }: Decisions,
) {
  const staged = yield* stage(withConsent(plan, scripts ?? "keep"))
  const [catalog, time] = yield* Effect.all([currentCatalog, Clock.currentTimeMillis])
  const judgement = judge(catalog, staged, { onConflict, upgrade, now: new Date(time).toISOString() })
  const needs: Array<Report["needs"][number]> = []
  if (scripts === undefined && scriptsIn(plan).length > 0) needs.push("scripts")
  if ([...judgement.plugins, ...judgement.skills].some(({ outcome }) => outcome === "refused")) needs.push("conflicts")
  return { ...reportOf(catalog, plan, staged, judgement), needs, dryRun: true } satisfies Report
})
