import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { Misused, NotFound, type SkillbookError } from "../../kernel/errors.js"
import { newId } from "../../kernel/ids.js"
import { currentCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { findInstalled, installedIn } from "../installed.js"
import type { CallResult, ChainRequest, InvokeRequest } from "../schemas.js"
import { clear, execute, recorded } from "./call.js"
import { mapOutput } from "./output.js"
import { prefixed } from "./phase.js"
import { describeRunnable } from "./readiness.js"
import { candidatesFor } from "./routing.js"

/** Where none is ready, the nearest to it is chosen, so that the caller learns what stands in its way. */
const route = Effect.fnUntraced(function* (catalog: Catalog, capability: string) {
  const enabled = (yield* installedIn(catalog)).filter((each) => each.enabled)
  const candidates = candidatesFor(capability, enabled)
  for (const candidate of candidates) {
    if ((yield* describeRunnable(candidate)).status === "ready") return candidate
  }
  const nearest = candidates.find(({ grant }) => grant) ?? candidates[0]
  if (nearest) return nearest
  const hint = didYouMean(capability, new Set(enabled.flatMap(({ manifest }) => manifest.capabilities)))
  const message = `Routing: no enabled skill declares the capability "${capability}".${hint}`
  return yield* new NotFound({ code: "not-found", message })
})

const choose = Effect.fnUntraced(function* ({ skill, context, capability }: InvokeRequest) {
  const catalog = yield* currentCatalog
  if (skill !== undefined) return yield* findInstalled(catalog, skill)
  const wanted = capability ?? context?.capability
  if (typeof wanted === "string") return yield* route(catalog, wanted.trim())
  return yield* new Misused({ code: "usage", message: "Routing: name a skill, or a capability to pick one by." })
})

export const invokeSkill = Effect.fn("invoke")(function* (request: InvokeRequest) {
  const { input = {}, context = {} } = request
  const traceId = yield* newId
  const chosen = yield* Effect.either(choose(request))
  if (Either.isLeft(chosen)) return { success: false, error: chosen.left, traceId } satisfies CallResult
  const skill = chosen.right.skill.name
  return yield* Effect.match(recorded(chosen.right, { traceId }, execute(chosen.right, { traceId, input, context })), {
    onSuccess: (data): CallResult => ({ success: true, data, skill, traceId }),
    onFailure: (error): CallResult => ({ success: false, error, skill, traceId }),
  })
})

export const chainSkills = Effect.fn("chain")(function* ({ skills, input = {}, context = {} }: ChainRequest) {
  const traceId = yield* newId
  const catalog = yield* currentCatalog
  const inStep = (index: number) =>
    Effect.mapError((cause: SkillbookError): CallResult => {
      const [step, skill] = [index + 1, skills[index]]
      return {
        success: false,
        error: prefixed(`Step ${step} of ${skills.length} (${skill}).`, cause),
        skill,
        step,
        traceId,
      }
    })

  // Every step is cleared first, so that none acts for a chain that could never finish.
  const cleared = Effect.forEach(skills, (id, index) =>
    findInstalled(catalog, id).pipe(
      Effect.tap((step) =>
        Effect.catchAll(clear(step), (error) => recorded(step, { traceId, step: index + 1 }, Effect.fail(error))),
      ),
      inStep(index),
    ),
  )

  const runAll = Effect.gen(function* () {
    let [next, result]: [unknown, CallResult] = [input, { success: true, data: input, skill: "", traceId }]
    for (const [index, id] of skills.entries()) {
      // Earlier steps may take long, and trust that was withdrawn meanwhile must stop this one.
      const step = yield* inStep(index)(Effect.flatMap(currentCatalog, (now) => findInstalled(now, id)))
      const call = execute(step, { traceId, input: next, context })
      const data = yield* inStep(index)(recorded(step, { traceId, step: index + 1 }, call))
      next = mapOutput(step.manifest, data)
      result = { success: true, data, skill: step.skill.name, traceId }
    }
    return result
  })
  return yield* Effect.merge(Effect.zipRight(cleared, runAll))
})
