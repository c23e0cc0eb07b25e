import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ScriptConsent } from "../../catalog/skill/skill.js"
import { sameFiles } from "../../files/line-endings.js"
import { acceptFindings, withAccepted } from "../../install/accept.js"
import { INSTALL_ERRORS } from "../../install/errors.js"
import { Sha256 } from "../../kernel/digest.js"
import { NotFound, Refused } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { passGate } from "../../ledger/gate.js"
import { currentCatalog } from "../../ledger/library.js"
import { evolve } from "../../ledger/rows/project.js"
import { arrivalOf, pathsOf } from "../adopt/adoptable.js"
import { type Adoption, intoLibrary } from "../adopt/decide-adopt.js"
import { traceSources } from "../adopt/trace-sources.js"
import { Flag, Names } from "../agents/destination.js"
import { installedReaders, twoFolderAgents } from "../agents/user-folders.js"
import { changeFolders } from "../apply/change-folders.js"
import { finishWrites } from "../apply/finish-writes.js"
import { withPendingBlobs } from "../plan/blob-collector.js"
import { type PlanContext, planContext } from "../plan/context.js"
import type { Replaceable } from "../plan/layout.js"
import { decideLinks, type LinkUpdate, userLayout } from "../plan/links.js"
import { refuseBlocked } from "../plan/move.js"
import { skillSubject } from "../plan/subject.js"
import { AgentFolders } from "../port.js"
import { decideSkill, type SkillPlan } from "./decide.js"
import { InitReport, reportOf } from "./report.js"
import { survey } from "./survey.js"

/** No digest matches these files, so each is stored for undo before it is replaced or removed. */
const displacedBy = ({ taken }: SkillPlan): ReadonlyArray<Replaceable> =>
  taken.flatMap(({ name, files, directories }) =>
    directories.map(({ root }) => ({
      root,
      path: name,
      files: files.map(({ path }) => ({ path, digest: "" })),
      links: [],
    })),
  )

/** Gives the events, and the plans of skills that the library cannot take. */
const takeIn = Effect.fnUntraced(function* (
  context: PlanContext,
  plans: ReadonlyArray<SkillPlan>,
  adoption: Adoption,
  now: string,
) {
  const library = yield* intoLibrary(context, adoption, now)
  const catalog = evolve(context.catalog, library.facts)
  const linking = Effect.gen(function* () {
    const updates: Array<LinkUpdate> = []
    for (const plan of plans) {
      const skill = library.held.get(plan.found.name)
      if (!skill) continue
      const [subject, { targets }] = [skillSubject(skill), plan]
      const after = yield* userLayout(catalog, subject, targets)
      updates.push({ subject, targets, after, displaced: displacedBy(plan), handling: "overwrite" })
    }
    return yield* decideLinks(context, "adopt", updates)
  })
  const { facts, steps } = yield* withPendingBlobs(context.collector.blobs, linking)
  yield* refuseBlocked(steps)
  return { facts: [...library.facts, ...facts], refused: plans.filter(({ found }) => !library.held.has(found.name)) }
})

export const init = operation({
  summary: "Take in the skills of the user's agents and link them for every installed agent, as one change",
  access: "admin",
  input: Schema.Struct({
    dryRun: Flag,
    /** Of skills whose copies differ, the versions that replace the others: paths, or `library:NAME`. */
    keep: Names,
    /** Without `keep`, a skill that has scripts is left as it is. */
    scripts: Schema.optional(ScriptConsent),
    offline: Flag,
    /** From a dry run. If the folders have changed since, nothing is done. */
    fingerprint: Schema.optional(Schema.String),
  }),
  output: InitReport,
  errors: [
    ...INSTALL_ERRORS,
    "changed-meanwhile",
    "findings",
    "invalid-lock",
    "merge-conflict",
    "name-taken",
    "needs-confirmation",
    "needs-script-consent",
    "needs-selection",
    "purged",
    "read-only",
  ],
  run: Effect.fn("init")(function* ({ dryRun, keep: typed = [], scripts, offline = false, fingerprint }) {
    const disk = yield* AgentFolders
    const earlier = dryRun ? [] : (yield* finishWrites()).warnings
    const [installed, twoFolders, { found, skipped }] = yield* Effect.all([installedReaders, twoFolderAgents, survey])
    const keep = yield* Effect.forEach(typed, (id) =>
      id.startsWith("library:") ? Effect.succeed(id) : disk.resolve(id),
    )
    const choices = { keep: new Set(keep), withScripts: scripts === "keep" }
    const plans = found.map((skill) => decideSkill(skill, choices, installed, twoFolders))
    const chosen = new Set(plans.flatMap(({ chosen }) => [chosen.id, ...pathsOf(chosen)]))
    const unknown = keep.find((id) => !chosen.has(id))
    if (unknown) {
      const message = `${unknown} is not an unmanaged copy of a skill, or another copy of that skill was named too.`
      return yield* new NotFound({ code: "not-found", message, facts: { path: unknown } })
    }

    const agents = installed.map(({ agent }) => agent).sort()
    const report = { agents, ...reportOf(yield* Sha256, plans), skipped, warnings: earlier }
    if (fingerprint !== undefined && fingerprint !== report.fingerprint) {
      const message = "Agents' folders have changed since the plan was made. Run it again. Nothing was changed."
      return yield* new Refused({ code: "changed-meanwhile", message })
    }
    const taking = plans.filter(({ taken }) => taken.length > 0)
    if (taking.length === 0) return report

    const arriving = taking.flatMap(({ found, chosen }) => (found.held ? [] : chosen))
    const { traced, warnings } = yield* traceSources(undefined, arriving, dryRun || offline)
    const edited = taking.flatMap(({ found: { name, held }, chosen: { files } }) =>
      held ? { bundle: { kind: "skill" as const, name, files: held }, files } : [],
    )
    const adoption = { found: traced, edited, consent: choices.withScripts ? scripts : undefined }
    const arrivals = taking.map(({ found: { held }, chosen }) => ({
      ...arrivalOf(chosen),
      isKnown: held !== undefined && sameFiles(held, chosen.files),
    }))
    // The findings are part of the plan, which is confirmed as a whole.
    const inspected = yield* acceptFindings(arrivals, undefined, true)
    if (dryRun) {
      const context = yield* planContext(yield* currentCatalog, (yield* disk.machine) ?? "")
      const { facts } = yield* takeIn(context, taking, adoption, "")
      yield* passGate({ facts, blobs: context.collector.blobs })
      return { ...report, warnings: inspected.warnings }
    }
    return yield* changeFolders(
      Effect.fnUntraced(function* (context, now) {
        const { facts, refused } = yield* takeIn(context, taking, adoption, now)
        const left = refused.flatMap(({ found: { name }, taken }) =>
          taken
            .flatMap(pathsOf)
            .map((path) => ({ path, reason: `The library has another skill or command named ${name}.` })),
        )
        const result = {
          ...report,
          skills: report.skills.filter(({ name }) => !refused.some(({ found }) => found.name === name)),
          skipped: [...skipped, ...left],
          warnings: [...inspected.warnings, ...earlier, ...warnings],
        }
        return { facts: withAccepted(facts, inspected.notable), result }
      }),
    )
  }),
})
