import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { ScriptConsent } from "../../catalog/skill/skill.js"
import { Sha256 } from "../../kernel/digest.js"
import { Refused, remedy, Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { currentCatalog } from "../../ledger/library.js"
import { Flag } from "../agents/destination.js"
import { changeFolders, requireSameLock } from "../apply/change-folders.js"
import { finishWrites, warningsOf } from "../apply/finish-writes.js"
import { mergePending } from "../apply/merge-pending.js"
import { obtain } from "../lock/obtain.js"
import { keyOf } from "../lock/pin.js"
import { type PlanContext, planContext } from "../plan/context.js"
import { portably } from "../plan/fingerprints.js"
import { refuseBlocked } from "../plan/move.js"
import { lastWritten } from "../plan/pins.js"
import { AgentFolders } from "../port.js"
import { describeCandidate, findCandidates, Identified, Newer, Tracking, Unreachable } from "./candidates.js"
import { conflictError } from "./conflicts.js"
import { decideUpdate, type Updating } from "./decide-update.js"
import { withScriptsSettled } from "./new-scripts.js"
import { patchOf } from "./patch.js"

export const Update = Schema.Struct({ ...Newer.fields, diff: Schema.String })
export type Update = typeof Update.Type

/** Shows updates and asks, while what was fetched is at hand. By default nobody is there to agree. */
export class Approval extends Context.Reference<Approval>()("skillbook/Approval", {
  defaultValue:
    () =>
    (_: ReadonlyArray<Update>): Effect.Effect<void, Refused> =>
      new Refused({
        code: "needs-confirmation",
        message: "Look at the updates with dryRun, and take them with yes. Nothing was changed.",
      }),
}) {}

const decide = Effect.fnUntraced(function* (context: PlanContext, updating: Updating, now: string) {
  const { facts, steps, revisions, conflicts } = yield* decideUpdate(context, updating, now)
  if (conflicts.length > 0) {
    const clashing = updating.candidates.filter(({ tracked }) =>
      conflicts.some(({ path }) => `/${path}`.includes(`/${tracked.name}/`)),
    )
    const theirs = clashing.flatMap(({ tracked, upstream }) =>
      upstream.files.map((file) => ({ ...file, path: `${tracked.name}/${file.path}` })),
    )
    const aside = yield* (yield* AgentFolders).setAside(theirs)
    const way = `Your files are as they were, and upstream's are in ${aside}. Edit yours if need be, then settle these places with --resolve mine or --resolve theirs. Nothing was updated.`
    return yield* conflictError(conflicts, ["Your edits", "upstream"], way)
  }
  yield* refuseBlocked(steps, [remedy("take it in", "adopt")])
  return { facts, revisions }
})

export const update = operation({
  summary: "Take newer versions from their sources, merged with your edits, as one change",
  access: "admin",
  input: Schema.Struct({
    ...Tracking.fields,
    scripts: Schema.optional(ScriptConsent),
    resolve: Schema.optional(Schema.Literal("mine", "theirs")),
    dryRun: Flag,
    yes: Flag,
  }),
  output: Schema.Struct({
    updated: Schema.Array(Update),
    current: Schema.Array(Identified),
    unreachable: Schema.Array(Unreachable),
    warnings: Schema.Array(Warning),
  }),
  run: Effect.fn("update")(function* ({ scripts, resolve, dryRun, yes, ...request }) {
    const [disk, sha256] = yield* Effect.all([AgentFolders, Sha256])
    const applied = yield* dryRun ? finishWrites() : mergePending(resolve)
    const { project, newer, isNewer, current, unreachable } = yield* findCandidates(request, scripts)
    const context = yield* planContext(yield* currentCatalog, (yield* disk.machine) ?? "")
    const installed = project ? yield* lastWritten(context.catalog, context.machine, project) : undefined

    const candidates = (yield* withScriptsSettled(newer, installed, dryRun ? (scripts ?? "keep") : scripts)).filter(
      isNewer,
    )
    if (candidates.length === 0) return { updated: [], current, unreachable, warnings: warningsOf(applied) }

    const pins = candidates.flatMap(({ tracked }) => (tracked.scope === "project" ? [tracked.pin] : []))
    const obtained = project && installed ? yield* obtain(project, installed, pins, true) : []
    yield* Either.all(obtained.map(({ content }) => content))
    const updating = {
      project,
      candidates,
      held: new Map(obtained.map((one) => [keyOf(one.pin), one])),
      prefer: resolve,
    }
    const { revisions } = yield* decide(context, updating, "")
    const fingerprint = portably(sha256)
    const updated = yield* Effect.forEach(revisions, ({ candidate, before, after }) =>
      Effect.map(patchOf(candidate.tracked.name, before, after), (diff) => ({
        ...describeCandidate(candidate, fingerprint),
        diff,
      })),
    )
    const result = { updated, current, unreachable, warnings: [] }
    if (dryRun) return result
    if (!yes) yield* (yield* Approval)(updated)

    const done = yield* changeFolders(
      Effect.fnUntraced(function* (context, now) {
        if (project) yield* requireSameLock(project)
        return { facts: (yield* decide(context, updating, now)).facts, result }
      }),
    )
    yield* Effect.ignore(disk.setAside([]))
    return done
  }),
})
