import * as Effect from "effect/Effect"
import { type AlsoDecide, install, preview } from "../install/install.js"
import { listSource } from "../install/listings/list-source.js"
import { canBeListed, saveListing } from "../install/listings/listings.js"
import { type Plan, planSource, refuseEmpty } from "../install/plan.js"
import type { Report } from "../install/report.js"
import { errorData, Misused, NotFound, type SkillbookError } from "../kernel/errors.js"
import { addRunnable } from "../runnable/package/add.js"
import { isRunnablePackage } from "../runnable/package/read-package.js"
import { type OpenPackage, openPackage } from "../runnable/package/resolve.js"
import type { SourceRequest } from "../source/sources.js"
import type { AddInput } from "./add-input.js"

const requestOf = ({ source, upload, ref }: AddInput): Effect.Effect<SourceRequest, Misused> => {
  if (source !== undefined && !upload) return Effect.succeed({ typed: source, ref })
  if (source === undefined && upload && ref === undefined) return Effect.succeed(upload)
  return new Misused({ code: "usage", message: "Give either a source, which may have a ref, or an upload." })
}

export const openFor = (input: AddInput) => Effect.flatMap(requestOf(input), (request) => openPackage(request, input))

/** The input, with the skill that the source's address selects. */
export const withSelection = ({ skill }: OpenPackage, input: AddInput): AddInput =>
  skill === undefined ? input : { ...input, skills: [skill, ...(input.skills ?? [])] }

/** For `find`. The add has succeeded whatever happens here, and a source without a listing is reported as such. */
const keepListing = (source: OpenPackage, plan: Plan) =>
  canBeListed(source.origin)
    ? Effect.ignore(
        Effect.flatMap(listSource(source, plan), (entries) => saveListing(source.origin, { entries, cause: "added" })),
      )
    : Effect.void

/** Reads what an add takes from a source. A preview that selects nothing shows all there is. */
export const planFor = Effect.fnUntraced(function* (source: OpenPackage, input: AddInput) {
  if (!input.dryRun && !input.list) {
    const whole = input.whole ?? (input.scripts === "drop" ? false : "ask")
    const plan = yield* refuseEmpty(yield* planSource(source, { ...input, whole }), source.origin)
    return { plan, needsSelection: false }
  }
  const unselected = !input.all && !input.skills?.length && !input.plugins?.length
  const plan = yield* planSource(source, { ...input, allIfSeveral: unselected })
  if (plan.remote.length === 0) yield* refuseEmpty(plan, source.origin)
  return { plan, needsSelection: unselected && plan.several }
})

/** Adds from a source that is open already. */
export const addFrom = Effect.fn("addFrom")(
  function* <E extends SkillbookError = never, R = never>(
    source: OpenPackage,
    asked: AddInput,
    alsoDecide?: AlsoDecide<E, R>,
  ) {
    const input = withSelection(source, asked)
    if (source.skill === undefined && (yield* isRunnablePackage(source.tree))) return yield* addRunnable(source, input)
    const { plan, needsSelection } = yield* planFor(source, input)
    if (!input.dryRun && !input.list)
      return yield* Effect.tap(install(plan, input, alsoDecide), () => keepListing(source, plan))
    const report: Report = yield* preview(plan, { ...input, list: input.list || needsSelection })
    return needsSelection ? ({ ...report, needs: ["selection", ...report.needs] } satisfies Report) : report
  },
  (added, { skill, origin }) =>
    Effect.mapError(added, (error) =>
      skill !== undefined && error._tag === "NotFound"
        ? new NotFound({
            ...errorData(error),
            code: error.code,
            message: `${origin.location} has no branch or tag ${skill}. ${error.message}`,
          })
        : error,
    ),
)
